/** Explains why the capture has no answer. Only a miss compares requests one by one, and within a budget. */
import { clip, formatClock } from '../../../shared/format.ts';
import { describeDifferences, distance, unlikeness } from '../../../shared/mock/differences.ts';
import { INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND } from '../../../shared/protocol/revisions.ts';
import { maskSecrets } from '../../../shared/secrets/shapes.ts';
import { subjectAt } from '../capture/recorded-calls.ts';
import type { Recording } from './recording.ts';
import { Miss } from './turn.ts';

const MAX_COMPARED = 5000;
const MAX_COMPARED_CHARS = 20_000_000;

export const labelOf = (method: string, subject: string): string =>
  clip(maskSecrets(`${method} ${subject}`.trim()), 200);

export function placeOf({ rows }: Recording, row: number): string {
  const label = labelOf(rows.methodOf(row), subjectAt(rows, row));
  return `${label} at ${formatClock(rows.startOf(row))} s`;
}

function nearest<Item>(items: Iterable<Item>, distanceOf: (item: Item) => number): Item | undefined {
  let best: { item?: Item; distance: number } = { distance: Infinity };
  for (const item of items) {
    const found = distanceOf(item);
    if (found < best.distance) best = { item, distance: found };
  }
  return best.item;
}

/** Takes normalised params. */
export function notRecorded(recording: Recording, method: string, subject: string, params: string): Miss {
  const methods = recording.index.subjects;
  const subjects = methods.get(method);
  if (!subjects) {
    const other = nearest(methods.keys(), (name) => unlikeness(name, method));
    const [row] = methods.get(other!)?.values().next().value ?? [];
    const hint =
      row === undefined ? '' : ` The nearest recorded request is ${placeOf(recording, row)}, of another method.`;
    return new Miss(METHOD_NOT_FOUND, `The capture has no ${clip(method, 200)} request.${hint}`);
  }
  const rows = subjects.get(subject) ?? subjects.get(nearest(subjects.keys(), (name) => unlikeness(name, subject))!)!;
  let budget = MAX_COMPARED_CHARS;
  const row = nearest(rows.slice(0, MAX_COMPARED), (one) => {
    if (budget < 0) return Infinity;
    const recorded = recording.paramsOf(one);
    budget -= recorded.length + params.length;
    return distance(recorded, params);
  })!;
  const how = describeDifferences(recording.paramsOf(row), params);
  return new Miss(
    INVALID_PARAMS,
    `The capture has no such request. The nearest is ${placeOf(recording, row)}: ${how}.`,
  );
}

const ENDINGS: Record<string, string> = {
  cancelled: 'it was cancelled',
  'timed out': 'it timed out',
  'no reply': 'the connection ended first',
};

export function noReply(recording: Recording, row: number): Miss {
  const why = ENDINGS[recording.rows.statusOf(row)] ?? 'the recording ends first';
  return new Miss(INTERNAL_ERROR, `${placeOf(recording, row)} got no reply in the capture: ${why}.`);
}
