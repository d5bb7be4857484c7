/** Numbers and text as people read them, the same in the window and the terminal. */

export function formatCount(count: number): string {
  // Intl costs tens of milliseconds to load, which a short command would notice.
  return String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+(?:\.|$))/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  const [value, unit] =
    bytes < 999_500 ? [bytes / 1e3, 'kB'] : bytes < 999_500_000 ? [bytes / 1e6, 'MB'] : [bytes / 1e9, 'GB'];
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ${unit}`;
}

export function formatDuration(ms: number): string {
  if (ms < 0.95) return `${ms.toFixed(1)} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 2 : 1))} s`;
  const seconds = Math.round(ms / 1000);
  const [large, small, units] =
    seconds < 3600
      ? [Math.floor(seconds / 60), seconds % 60, ['min', 's']]
      : [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, ['h', 'min']];
  return `${large} ${units[0]}${small > 0 ? ` ${small} ${units[1]}` : ''}`;
}

/** Seconds since the start of a capture. */
export function formatClock(ms: number): string {
  return (ms / 1000).toFixed(3);
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]/g;

/** Spells out characters that steer a terminal or reorder text. Tabs and line feeds stay. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function oneLine(text: string, length: number): string {
  return escapeControls(clip(text, length).replace(/\r?\n|\t/g, ' '));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Unlike decodeURIComponent, it leaves a stray percent sign as it is. */
export function percentDecode(text: string): string {
  return new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get('v')!;
}

/** Colour codes only get in the way of a log line that is shown as text. */
// oxlint-disable-next-line no-control-regex
export const withoutColours = (text: string): string => text.replace(/\x1b\[[\d;]*m/g, '');
