/** A proxy on loopback in front of one server. Each byte is passed on first, and recorded afterwards. */
import { messageOf } from '../../../shared/format.ts';
import { isLoopbackName } from '../../../shared/links.ts';
import type { HttpTarget } from '../../../shared/servers/settings.ts';
import { TapSessions } from '../breakpoints/http-wire.ts';
import { UsageError } from '../failure.ts';
import { listenOnLoopback } from '../http/loopback.ts';
import { Addressing, ENDPOINT } from './addressing.ts';
import { HttpLog } from './http-log.ts';
import { refuse, Relay, type Tap } from './http-relay.ts';
import { type RecordingOptions, startRecording } from './recording.ts';
import { openUpstream } from './upstream.ts';

export type HttpTapOptions = RecordingOptions & { target: HttpTarget };

export interface HttpTap {
  address: string;
  capture?: string;
  close(): Promise<void>;
}

export async function tapHttp(port: number, options: HttpTapOptions): Promise<HttpTap> {
  const upstream = await openUpstream(options.target);
  const addressing = new Addressing(upstream.url);
  const listener = await listenOnLoopback(port, (request, response) => {
    if (!request.url!.startsWith('/')) return refuse(response, 400, `Ask for a path, such as ${ENDPOINT}.`);
    try {
      void new Relay(tap, request, response);
    } catch (error) {
      refuse(response, 400, `This request cannot be passed on: ${messageOf(error)}`);
    }
  });
  if (isLoopbackName(upstream.url.hostname) && Number(upstream.url.port || 80) === listener.port) {
    await listener.close();
    throw new UsageError(
      `The tap would forward to itself. Listen on another port than the server's, ${listener.port}.`,
    );
  }
  const address = `http://127.0.0.1:${listener.port}${ENDPOINT}`;
  const recording = startRecording({ ...options, address });
  const log = new HttpLog(recording.tape, upstream.url);
  const tap: Tap = { upstream, addressing, log, gate: recording.gate, sessions: new TapSessions() };
  return {
    address,
    capture: recording.capture,
    async close() {
      log.stop();
      await listener.close();
      upstream.close();
      await recording.close();
    },
  };
}
