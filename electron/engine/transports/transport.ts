import type { Evidence } from '../../../shared/capture/record.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import type { Asker } from '../../../shared/protocol/asks.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import type { Failure } from '../failure.ts';

export interface Ending {
  event: 'exit' | 'disconnect';
  /** Such as "exited with code 3". */
  how: string;
  /** For the sidebar, such as "exit 3". */
  brief: string;
  code?: number | null;
  signal?: string | null;
  /** Whether Tapline asked for it. */
  requested: boolean;
  evidence: Evidence[];
  /** Worth showing only when the server never got as far as its handshake. */
  startUpEvidence: Evidence[];
}

/** The HTTP response that a frame came in. */
export interface Carrier {
  requestId?: string;
  status: number;
}

export interface TransportListener {
  /** A frame or stray text from the protocol channel, already recorded. */
  receive(piece: LinePiece, carrier?: Carrier): void;
  /** A frame of Tapline's, already recorded. `write` is called when it may go on, if ever. */
  screen(bytes: Buffer, write: (bytes: Buffer) => void): void;
  /** Something arrived that is past a limit, and it is not known for which request. The connection stays open. */
  refuse(failure: Failure): void;
  /** If this request is still open, no reply will come. */
  fail(requestId: string, failure: Failure): void;
  warn(text: string): void;
  ended(ending: Ending): void;
  ask: Asker;
  /** No request times out until this has settled. */
  hold<T>(work: Promise<T>): Promise<T>;
  inputSchemaOf(tool: string): JsonSpan | undefined;
}

export type OnLost = (failure: Failure, requestId: string | undefined) => void;

export interface Transport {
  readonly conn: number;
  readonly pid?: number;
  /** One message, or any bytes in its place. For bytes that no peer waits on, `onLost` hears that no reply will come. */
  send(bytes: Buffer, onLost?: OnLost): void;
  /** Sends what a breakpoint made, which is on record already. */
  write(bytes: Buffer): void;
  /** Says how, if the transport has cancelled the request in its own way and no notification is due. */
  withdraw?(requestId: string): 'unsent' | 'closed' | undefined;
  /** What the server said about the probe would mislead a later diagnosis. */
  forgetProbe?(): void;
  /** The last things that the server said outside the protocol. */
  recentOutput(): Evidence[];
  /** Settles once nothing of the connection is left. */
  close(reason: string): Promise<void>;
}
