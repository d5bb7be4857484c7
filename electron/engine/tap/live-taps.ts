/** The taps that are running, wherever they were started, and the captures that other processes leave. */
import net from 'node:net';
import path from 'node:path';
import type { GateEntry } from '../../../shared/api/breakpoints.ts';
import { type TapEntry, tapLabel } from '../../../shared/api/taps.ts';
import { asObject, asString } from '../../../shared/json/value.ts';
import { linesOf, RemoteGate } from '../breakpoints/link.ts';
import { watchCaptures, watchDataFolder } from '../capture/folder-watch.ts';
import type { CaptureLibrary } from '../capture/library.ts';
import { dataFolder, filesIn, readJson } from '../data-folder.ts';
import { noteOf, removeBeacon, socketOf } from './beacon.ts';
import type { HttpTap } from './http-tap.ts';

export interface TapHost {
  library: CaptureLibrary;
  grew(capture: string): void;
  changed(): void;
  gateChanged(): void;
}

function readNote(id: string): { entry: TapEntry; token?: string } | undefined {
  try {
    const { capture, name, host, address, since, token } = asObject(readJson(noteOf(id)));
    if (typeof capture !== 'string' || typeof name !== 'string') return undefined;
    const entry = { capture, name, host: asString(host), address: asString(address), since: Number(since) };
    return { entry, token: asString(token) };
  } catch {
    return undefined;
  }
}

export class LiveTaps {
  private readonly sockets = new Map<string, net.Socket>();
  private readonly live = new Map<string, TapEntry>();
  /** By capture. */
  private readonly own = new Map<string | undefined, HttpTap>();
  private readonly remotes = new Map<TapEntry, RemoteGate>();
  private readonly watches = [
    watchCaptures('comes or goes', (file) => this.list(file)),
    watchDataFolder('taps', () => this.findTaps()),
  ];

  constructor(readonly host: TapHost) {
    try {
      this.findTaps();
    } catch {
      // The app still opens with a data folder that cannot be read.
    }
  }

  get entries(): TapEntry[] {
    return [...this.live.values()]
      .map((entry) => Object.assign(entry, { isOwn: this.own.has(entry.capture) }))
      .toSorted((a, b) => a.since - b.since);
  }

  get gates(): GateEntry[] {
    return Array.from(this.remotes, ([{ capture, name, host }, { state }]) => ({
      ...state,
      key: capture,
      name: tapLabel(name, host),
      isTap: true,
    }));
  }

  gateOf(capture: string): RemoteGate {
    const remote = [...this.remotes].find(([entry]) => entry.capture === capture)?.[1];
    if (!remote) throw new Error('That tap has ended, or is of an older Tapline. Have its host start it again.');
    return remote;
  }

  adopt(tap: HttpTap): void {
    this.own.set(tap.capture, tap);
    this.host.library.update(tap.capture!);
    this.host.changed();
  }

  async stop(capture: string | undefined): Promise<void> {
    const tap = this.own.get(capture);
    this.own.delete(capture);
    await tap?.close();
  }

  async close(): Promise<void> {
    for (const stop of this.watches) stop();
    await Promise.all([...this.own.keys()].map((capture) => this.stop(capture)));
    for (const socket of this.sockets.values()) socket.removeAllListeners('close').destroy();
  }

  private list(capture: string): void {
    this.host.library.update(capture);
    this.host.changed();
  }

  private findTaps(): void {
    for (const note of filesIn(dataFolder('taps'), '.json')) {
      const id = path.basename(note, '.json');
      const found = this.sockets.has(id) ? undefined : readNote(id);
      if (found) this.follow(id, found.entry, found.token);
    }
  }

  private follow(id: string, entry: TapEntry, token: string | undefined): void {
    const socket = net.connect(socketOf(id)).setEncoding('utf8').unref();
    this.sockets.set(id, socket);
    socket.on('connect', () => {
      this.live.set(id, entry);
      if (token) this.remotes.set(entry, new RemoteGate(socket, token, this.host.gateChanged));
      this.list(entry.capture);
    });
    socket.on('data', () => this.host.grew(entry.capture));
    linesOf(socket).on('line', (line) => {
      if (line.startsWith('{')) return this.remotes.get(entry)?.take(line);
      if (!line.trim()) return;
      entry.problem = line.trim();
      this.host.changed();
    });
    let isGone = true;
    socket.on('error', ({ code, syscall }: NodeJS.ErrnoException) => {
      isGone = syscall !== 'connect' || code === 'ECONNREFUSED' || code === 'ENOENT';
    });
    socket.on('close', () => {
      // A tap that was killed has left its note behind.
      if (isGone) removeBeacon(id);
      this.sockets.delete(id);
      if (!this.live.delete(id)) return;
      this.remotes.delete(entry);
      this.host.gateChanged();
      this.host.grew(entry.capture);
      this.list(entry.capture);
    });
  }
}
