import type { Evidence } from '../../../shared/capture/record.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import type { Failure } from '../failure.ts';

export interface Ending {
  /** Such as "exited with code 3". */
  how: string;
  /** For the sidebar, such as "exit 3". */
  brief: string;
  code: number | null;
  signal: string | null;
  /** Whether Tapline asked for it. */
  requested: boolean;
  evidence: Evidence[];
  /** Worth showing only when the server never got as far as its handshake. */
  startUpEvidence: Evidence[];
}

export interface TransportListener {
  /** A frame or stray text from the protocol channel, already recorded. */
  receive(piece: LinePiece): void;
  /** Something arrived that is past a limit. The connection stays open. */
  refuse(failure: Failure): void;
  warn(text: string): void;
  ended(ending: Ending): void;
}

export interface Transport {
  readonly conn: number;
  readonly pid?: number;
  send(text: string): void;
  /** The last things that the server said outside the protocol. */
  recentOutput(): Evidence[];
  /** Settles once nothing of the server is left. */
  close(reason: string): Promise<void>;
}
