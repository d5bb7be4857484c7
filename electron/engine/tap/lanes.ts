/** Sorts the requests of several clients, which all count their ids from 0, into connections. */
import type { IncomingHttpHeaders } from 'node:http';
import type { Message } from '../../../shared/protocol/message.ts';
import { RecentMap } from '../../../shared/recent-map.ts';
import { Lane, opensConnection } from './lane.ts';

export interface Arrival {
  /** On the server. */
  path: string;
  headers: IncomingHttpHeaders;
  socket: object;
  opensStream: boolean;
  message?: Message;
  /** The whole frame. */
  text?: string;
}

const MAX_SESSIONS = 10_000;
const MAX_STATELESS = 256;

export class Lanes {
  /** By session id, or by the address that HTTP+SSE posts to. */
  private readonly sessions = new RecentMap<unknown, Lane>(MAX_SESSIONS);
  private readonly stateless = new Set<Lane>();
  private readonly bySocket = new WeakMap<object, Lane>();

  constructor(private readonly newConnection: () => number) {}

  get all(): Set<Lane> {
    return new Set([...this.sessions.values(), ...this.stateless]);
  }

  find(arrival: Arrival): Lane {
    const { headers, path, socket } = arrival;
    const session = headers['mcp-session-id'];
    const lane =
      this.sessions.get(session ?? path) ??
      (session === undefined ? this.findStateless(arrival) : this.bind(session, this.create(headers)));
    this.bySocket.set(socket, lane);
    return lane;
  }

  bind(session: unknown, lane: Lane): Lane {
    this.stateless.delete(lane);
    this.sessions.set(session, lane);
    return lane;
  }

  forget(session: unknown): void {
    this.sessions.delete(session);
  }

  private findStateless({ headers, socket, message, text, opensStream }: Arrival): Lane {
    const isOpening = opensStream || opensConnection(message);
    let best: { lane: Lane; affinity: number } | undefined;
    for (const lane of this.stateless) {
      if (lane.userAgent !== headers['user-agent']) continue;
      if (text !== undefined && lane.stranded.get(message?.id)?.text === text) return lane;
      if (lane.events.has(headers['last-event-id'])) return lane;
      // A handshake takes over from one that failed, as when a client falls back to an older era or transport.
      if (!lane.admits(message) || (isOpening && (lane.isEstablished || !lane.isIdle))) continue;
      const affinity = lane.affinity(message, this.bySocket.get(socket) === lane);
      if (affinity >= (best?.affinity ?? 0)) best = { lane, affinity };
    }
    return best?.lane ?? this.create(headers);
  }

  private create(headers: IncomingHttpHeaders): Lane {
    const lane = new Lane(this.newConnection(), headers['user-agent']);
    if (this.stateless.size >= MAX_STATELESS) {
      const known = [...this.stateless];
      this.stateless.delete(known.find(({ isIdle }) => isIdle) ?? known[0]!);
    }
    this.stateless.add(lane);
    return lane;
  }
}
