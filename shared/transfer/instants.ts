/** Times as milliseconds since 1970, which a number holds to the microsecond. */

export const toMicroseconds = (ms: number): number => Math.round(ms * 1000) / 1000;

/** Date.parse drops what follows the milliseconds. */
export function parseInstant(text: unknown): number | undefined {
  if (typeof text !== 'string' || !/^\d{4}-\d\d-\d\d[T ]\d\d:/.test(text)) return undefined;
  const ms = Date.parse(text) + Number(`0.${/\.\d{3}(\d+)/.exec(text)?.[1] ?? ''}0`);
  return Number.isNaN(ms) ? undefined : ms;
}

export function formatInstant(ms: number): string {
  const micros = Math.round(ms * 1000);
  const whole = Math.floor(micros / 1000);
  return new Date(whole).toISOString().replace('Z', `${String(micros - whole * 1000).padStart(3, '0')}Z`);
}

/** A century. Past it, a duration is a mistake, and may lie outside the range of a date. */
const MAX_DURATION_MS = 3.2e12;

export function asDuration(value: unknown): number | undefined {
  const ms = asNumber(value);
  return ms >= 0 && ms < MAX_DURATION_MS ? ms : undefined;
}

/** Some tools write their numbers as text. */
export const asNumber = (value: unknown): number =>
  typeof value === 'number' || typeof value === 'string' ? Number(value) : Number.NaN;
