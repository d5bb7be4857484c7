/** What every importer is given, and what it gives. */
import type { CaptureRecord, EventName, Side } from '../../../../shared/capture/record.ts';
import { clip } from '../../../../shared/format.ts';
import type { Target } from '../../../../shared/servers/settings.ts';
import type { SourceFile } from './source-file.ts';

/** What an importer learns beside the records. */
export class Findings {
  name?: string;
  target?: Target;
  /** Each completes “It lacks …”. */
  readonly lacks: Set<string>;
  /** Whole sentences. */
  readonly notes = new Set<string>();
  /** The first few places that could not be read, and how many there are. */
  readonly unreadable = { places: [] as string[], count: 0 };

  constructor(...lacks: string[]) {
    this.lacks = new Set(lacks);
  }

  /** Gives the record that stands in for a line or an entry. */
  skip(place: string, reason: string, text: string, t: number): CaptureRecord {
    if (this.unreadable.count++ < MAX_NAMED_PLACES) this.unreadable.places.push(`${place} (${reason})`);
    // Clipping could cut a secret in two and hide it from the mask, so a long text is left out.
    const evidence = text.length <= MAX_QUOTED_LENGTH ? [['Text', text]] : [];
    return { ...eventAt(t, undefined, 'unreadable', `Could not read ${place}: ${reason}.`), data: { evidence } };
  }
}

const MAX_NAMED_PLACES = 10;
const MAX_QUOTED_LENGTH = 100_000;

/** `t` counts from 1970 until the records are written. NaN stands for the time of the record before. */
export interface Reading {
  findings: Findings;
  records: Iterable<CaptureRecord>;
}

/** The result is called twice: to learn the start and the secrets, and then to write. */
export type Importer = (file: SourceFile) => Promise<() => Reading> | (() => Reading);

export const UNTIMED = Number.NaN;

export function frameAt(t: number, conn: number, from: Side, raw: string): CaptureRecord {
  return { t, from, kind: 'frame', conn, raw };
}

export function eventAt(t: number, conn: number | undefined, event: EventName, raw: string): CaptureRecord {
  return { t, from: 'tapline', kind: 'event', conn, event, raw };
}

export const nameOf = (label: unknown): string | undefined =>
  typeof label === 'string' && label ? clip(label, 200) : undefined;

/** By time, and as they were where that is the same. Those without a time come first. */
export const inOrder = (records: CaptureRecord[]): CaptureRecord[] =>
  records.toSorted((a, b) => (a.t || 0) - (b.t || 0));
