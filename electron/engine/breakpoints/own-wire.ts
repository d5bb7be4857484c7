/** Puts one of Tapline's own connections through a gate. */
import type { Sender } from '../../../shared/breakpoints/frame-filter.ts';
import { ACTIONS, type Action } from '../../../shared/breakpoints/interventions.ts';
import { isReply, type Message, parseFrame } from '../../../shared/protocol/message.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import { RecentMap } from '../../../shared/recent-map.ts';
import type { Recorder } from '../capture/recorder.ts';
import type { Peer } from '../client/peer.ts';
import type { Carrier } from '../transports/transport.ts';
import type { Wire } from './caught.ts';
import { type Gate, OpenCalls } from './gate.ts';

export interface OwnEnds {
  peer(): Peer;
  receive(piece: LinePiece, carrier?: Carrier): void;
  /** Past the gate, and with no record. */
  write(bytes: Buffer): void;
  disconnect(): void;
}

function pieceOf(bytes: Buffer): LinePiece {
  const text = bytes.toString();
  return { text, frame: parseFrame(text) };
}

export class OwnWire implements Wire {
  /** Some frame did not arrive as and when it was sent, so a failed handshake says nothing of the server. */
  hasInterfered = false;
  /** The ids of Tapline's requests whose replies were caught. */
  readonly caughtReplies = new RecentMap<string | undefined, true>(10_000);
  private readonly calls = new OpenCalls();

  constructor(
    private readonly gate: Gate,
    readonly recorder: Recorder,
    private readonly conn: number,
    private readonly ends: OwnEnds,
  ) {}

  readonly record: Wire['record'] = (step) => step(this.conn, this.recorder.now());

  requestOf(id: string): Message | undefined {
    return parseFrame(this.ends.peer().textOf(id) ?? '')?.messages[0];
  }

  disconnect(): void {
    this.ends.disconnect();
  }

  pause(until: Promise<void>): void {
    void this.ends.peer().hold(until);
  }

  onAction(from: Sender, message: Message, action: Action): void {
    const isOwnCall = from === 'server' ? isReply(message) : message.type === 'request';
    if (isOwnCall && from === 'server') this.caughtReplies.set(message.id, true);
    if (action === 'hold' || action === 'forward') return;
    this.hasInterfered = true;
    const part = from === 'server' ? 'its reply' : 'it';
    const fate = action === 'error' || action === 'answer' ? 'replaced' : ACTIONS[action];
    if (isOwnCall) this.ends.peer().excuse(message.id, `${part} was ${fate} on purpose`);
  }

  send(bytes: Buffer, write: (bytes: Buffer) => void): void {
    const { text, frame } = this.gate.isActive ? pieceOf(bytes) : { text: '', frame: undefined };
    const isCaught =
      frame &&
      this.gate.catches(this, this.calls, {
        from: 'client',
        message: frame.messages[0]!,
        size: bytes.length,
        text: () => text,
        forward: (altered = bytes) => write(altered),
        answer: (reply) => this.ends.receive(pieceOf(reply)),
      });
    if (!isCaught) write(bytes);
  }

  receive(piece: LinePiece, carrier?: Carrier): void {
    const isCaught =
      piece.frame &&
      this.gate.isActive &&
      this.gate.catches(this, this.calls, {
        from: 'server',
        message: piece.frame.messages[0]!,
        size: Buffer.byteLength(piece.text),
        text: () => piece.text,
        forward: (altered) => this.ends.receive(altered ? pieceOf(altered) : piece, carrier),
        answer: (reply) => this.ends.write(reply),
      });
    if (!isCaught) this.ends.receive(piece, carrier);
  }

  /** A request that Tapline gave up on must not reach the server later. */
  withdraw(id: string): void {
    this.gate.discard(
      this,
      'Tapline gave up on it',
      ({ from, message }) => from === 'client' && message.type === 'request' && message.id === id,
    );
  }

  close(): void {
    this.gate.discard(this, 'The connection ended');
  }
}
