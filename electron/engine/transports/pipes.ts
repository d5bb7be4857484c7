/** Records a process's pipes line by line, for Tapline's own launches and for the tap. */
import type { Evidence } from '../../../shared/capture/record.ts';
import { clip, formatBytes, withoutColours } from '../../../shared/format.ts';
import { MAX_FRAME_BYTES } from '../../../shared/limits.ts';
import { PROBE_COMPLAINT } from '../../../shared/protocol/revisions.ts';
import { type LinePiece, splitLine } from '../../../shared/protocol/split-line.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import type { Recorder } from '../capture/recorder.ts';
import { LineReader } from './line-reader.ts';

export interface Pipe {
  conn: number;
  from: 'client' | 'server';
  channel: 'protocol' | 'stderr';
}

const KEPT_LINES = 20;
const KEPT_LINE_LENGTH = 500;

export function pipeReader(
  recorder: Recorder,
  { conn, from, channel }: Pipe,
  deliver: (piece: LinePiece) => void,
  onOverflow: (message: string) => void,
): LineReader {
  const line = (chunks: Buffer[], end: string, t: number): void =>
    recorder.line({ t, conn, from, channel, chunks, end }, deliver);
  const text = (decoded: string, end: string, t: number): void =>
    recorder.line({ t, conn, from, channel, chunks: [], text: decoded, end }, deliver);
  const isWhole = (start: string): boolean => {
    if (channel === 'protocol' && /[{[]|^\ufeff$/.test(start))
      return splitLine(start, from).at(-1)?.frame !== undefined;
    return !recorder.masker.endsInsideSecret(start);
  };
  const overflow = (beginning: Buffer, t: number): void => {
    line([beginning], '', t);
    onOverflow(
      `The ${from} wrote a line of over ${formatBytes(MAX_FRAME_BYTES)}, the limit for a frame. Only its beginning is recorded.`,
    );
  };
  return new LineReader({ line, text, isWhole, overflow }, MAX_FRAME_BYTES);
}

/** The last things that a server said outside the protocol. */
export class RecentOutput {
  private readonly kept = { protocol: [] as string[], stderr: [] as string[] };

  constructor(private readonly masker: Masker) {}

  get stderr(): string {
    return this.kept.stderr.join('\n');
  }

  get evidence(): Evidence[] {
    const evidence: Evidence[] = [
      ['Last stderr', this.stderr],
      ['Stray text on stdout', this.kept.protocol.join('\n')],
    ];
    return evidence.filter(([, text]) => text.trim());
  }

  add(channel: Pipe['channel'], text: string): void {
    const lines = this.kept[channel];
    // Masked before it is cut, since half a secret would no longer be recognised.
    const kept =
      text.length > KEPT_LINE_LENGTH
        ? clip(this.masker.text(text.slice(0, 100 * KEPT_LINE_LENGTH)), KEPT_LINE_LENGTH)
        : text;
    if (lines.push(withoutColours(kept)) > KEPT_LINES) lines.shift();
  }

  forgetProbe(): void {
    if (this.kept.stderr.some((line) => PROBE_COMPLAINT.test(line))) this.kept.stderr = [];
  }
}
