/** Everything that the command line prints goes through here, with control characters escaped. */
import { once } from 'node:events';
import type { Diagnosis } from '../shared/capture/record.ts';
import { escapeControls } from '../shared/format.ts';

export const EXIT = { fine: 0, found: 1, usage: 2, unreachable: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

// A reader such as `head` may leave early, which is no fault. The server must still be stopped.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  warn(`Could not write the output: ${error.message}`);
  process.exitCode = EXIT.usage;
});

let mask = (text: string): string => text;

/** stderr ends up in logs, so secrets are masked there. stdout is the result that was asked for. */
export function maskStderr(masker: (text: string) => string): void {
  mask = masker;
}

export function print(text: string): void {
  process.stdout.write(`${escapeControls(text.replaceAll('\r\n', '\n'))}\n`);
}

/** Between tokens these can only be white space. Inside a string, the escape means the same value. */
export function printJson(json: string): void {
  process.stdout.write(`${escapeControls(json.replaceAll('\r', ' '))}\n`);
}

/** Waits for a slow reader. False once it has gone. */
export async function outputDrained(): Promise<boolean> {
  if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain').catch(() => {});
  return process.stdout.writable;
}

let hasStatusLine = false;

function clearStatus(): void {
  if (hasStatusLine) process.stderr.write('\r\x1b[K');
  hasStatusLine = false;
}

export function warn(text: string): void {
  clearStatus();
  process.stderr.write(`tapline: ${escapeControls(mask(text))}\n`);
}

/** One line that is rewritten in a terminal, and a line each elsewhere. Without text, it is cleared. */
export function status(text?: string): void {
  clearStatus();
  if (text === undefined) return;
  hasStatusLine = process.stderr.isTTY === true;
  const line = escapeControls(mask(text)).replace(/\s/g, ' ');
  process.stderr.write(hasStatusLine ? line.slice(0, (process.stderr.columns || 80) - 1) : `${line}\n`);
}

/** A status that is left out when it comes within `ms` of the start, or of the last one shown. */
export function pacedStatus(ms: number): (text: () => string) => void {
  let printedAt = performance.now();
  return (text) => {
    if (performance.now() - printedAt < ms) return;
    printedAt = performance.now();
    status(text());
  };
}

export function printDiagnosis({ message, evidence, fix }: Diagnosis): void {
  const facts = evidence.map(([label, text]) =>
    text.includes('\n') ? `\n  ${label}:\n${text.replace(/^/gm, '    ')}` : `\n  ${label}: ${text}`,
  );
  warn(message + facts.join('') + (fix ? `\n  Fix: ${fix}` : ''));
}

/** Lets the output drain first, which a bare process.exit does not for a pipe. */
export async function exit(code: number): Promise<never> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  process.exit(process.exitCode ?? code);
}
