/**
 * How a window finds a running tap. The tap leaves a note in `taps/` and holds a local socket, which the system
 * closes however the tap dies. Down it goes a line whenever the capture grows: empty, or why recording stopped.
 * Lines of JSON, both ways, work the tap's breakpoints.
 */
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import type { TapEntry } from '../../../shared/api/taps.ts';
import { dataFolder, ensureFolder } from '../data-folder.ts';

/** macOS allows 104 bytes, and Linux 108. */
const MAX_SOCKET_PATH = 100;

export const noteOf = (id: string): string => dataFolder('taps', `${id}.json`);

export function socketOf(id: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\tapline-${id}`;
  const beside = dataFolder('taps', `${id}.sock`);
  return Buffer.byteLength(beside) <= MAX_SOCKET_PATH ? beside : `/tmp/tapline-${id}.sock`;
}

export function removeBeacon(id: string): void {
  try {
    for (const file of [noteOf(id), socketOf(id)]) fs.rmSync(file, { force: true });
  } catch {
    // A note that stays behind names a socket that nobody holds, so it shows nothing.
  }
}

export class Beacon {
  private readonly id = randomBytes(6).toString('hex');
  private readonly token = randomBytes(16).toString('hex');
  private readonly windows = new Set<net.Socket>();
  private problem = '';
  private readonly server = net.createServer((window) => {
    this.windows.add(window);
    window.on('error', () => {}).on('close', () => this.windows.delete(window));
    window.unref().write(`${this.problem}\n`);
    this.serve(window, this.token);
  });

  constructor(private readonly serve: (window: net.Socket, token: string) => void) {}

  /** A tap that cannot be seen still forwards and records. */
  light(entry: TapEntry): void {
    const note = noteOf(this.id);
    try {
      ensureFolder(path.dirname(note));
      this.server.on('error', () => {}).unref();
      this.server.listen(socketOf(this.id));
      // With a long path it lies outside the data folder.
      if (process.platform !== 'win32') fs.chmodSync(socketOf(this.id), 0o600);
      fs.writeFileSync(`${note}.new`, JSON.stringify({ ...entry, token: this.token }), { mode: 0o600 });
      fs.renameSync(`${note}.new`, note);
    } catch {
      this.close();
    }
  }

  grew(): void {
    for (const window of this.windows) if (window.writableLength === 0) window.write('\n');
  }

  stopped(problem: string): void {
    this.problem = problem.replaceAll('\n', ' ');
    for (const window of this.windows) window.write(`${this.problem}\n`);
  }

  close(): void {
    this.server.close();
    for (const window of this.windows) window.destroy();
    removeBeacon(this.id);
  }
}
