/** What a replay found, in a form that both fronts show. */
import { differingPart } from '../compare/differing-part.ts';
import { clip } from '../format.ts';
import type { CarriedValue } from './minted.ts';

/** Why a change is not counted. */
export const ASIDE = {
  time: 'a fresh timestamp',
  id: 'a generated id',
  carried: 'minted earlier in the run',
  identity: "the server's name or version",
  era: 'differs between the eras',
  ignored: 'ignored',
} as const;

export type Aside = keyof typeof ASIDE;

export interface Change {
  pointer: string;
  /** Where the text of a result repeats this part of its structuredContent. */
  twin?: string;
  /** JSON text, cut down around what differs. Absent where that side has no value. */
  before?: string;
  after?: string;
  aside?: Aside;
  /** Where fresh values stand among real changes in one text: the words that really changed. */
  words?: string[];
}

export type Verdict = 'same' | 'changed' | 'skipped' | 'failed' | 'not compared';

export interface StepName {
  index: number;
  method: string;
  /** The tool, prompt or URI. */
  subject: string;
}

export interface StepResult {
  verdict: Verdict;
  /** Why it was skipped, failed or could not be compared. */
  reason?: string;
  changes: Change[];
  /** The values in its request that were replaced. */
  carried?: CarriedValue[];
  msBefore?: number;
  msAfter?: number;
}

export const labelOf = ({ method, subject }: Omit<StepName, 'index'>): string => `${method} ${subject}`.trim();

const SHOWN_LENGTH = 400;
const LEAD_LENGTH = 80;

/** Both texts from just before their first difference. They are copies, since a slice would keep its whole frame in memory. */
export function excerptsOf(
  before: string | undefined,
  after: string | undefined,
  anchor?: number,
): Pick<Change, 'before' | 'after'> {
  const isLong = Math.max(before?.length ?? 0, after?.length ?? 0) > SHOWN_LENGTH;
  const from = isLong ? Math.max(0, (anchor ?? differingPart(before ?? '', after ?? '').head) - LEAD_LENGTH) : 0;
  const excerpt = (text: string | undefined): string | undefined =>
    text && [...((from > 0 ? '…' : '') + clip(text.slice(from), SHOWN_LENGTH))].join('');
  return { before: excerpt(before), after: excerpt(after) };
}
