/** What a replay needs to know of the recording, as plain data that can cross to the thread with the transports. */
import { isPartial } from '../../../shared/capture/record.ts';
import { NONE } from '../../../shared/capture/tables.ts';
import { objectOf } from '../../../shared/json/write.ts';
import { identityOf, recordedClientOf } from '../../../shared/protocol/identity.ts';
import type { Loss } from '../../../shared/replay/minted.ts';
import type { RecordedClient } from '../../../shared/servers/settings.ts';
import { eraAt } from '../capture/recorded-calls.ts';
import { ownMembers } from './comparable.ts';
import { type Question, questionsIn, questionsOf } from './questions.ts';
import type { Script, Step } from './script.ts';

export interface PreparedStep {
  kind: Step['kind'];
  method: string;
  subject: string;
  params?: string;
  /** How many pages of a list the client took, if it stopped before the end. */
  pages?: number;
  isTask: boolean;
  cancelAfterMs?: number;
  didSucceed: boolean;
  /** An imported log shortened it. */
  isPartial: boolean;
  loss?: Loss;
  questions: Question[];
}

export interface Opening {
  /** Absent when the capture does not show it. */
  client?: RecordedClient;
  /** The roots, and the questions that belong to no one call. */
  questions: Question[];
}

/** The params that the client chose, without those that its connection added. */
export function paramsOf(script: Script, { rows: [row] }: Step): string | undefined {
  const params = script.requestOf(row!).get('params');
  return params?.type === 'object' ? objectOf(ownMembers(params, /^task$/)) : params?.raw;
}

export function prepare(script: Script, step: Step): PreparedStep {
  const { rows } = script.reader.timeline;
  const row = step.rows[0]!;
  const status = rows.statusOf(row);
  return {
    kind: step.kind,
    ...script.nameOf(step),
    params: paramsOf(script, step),
    pages: step.kind === 'list' && script.nextCursorOf(step) ? step.rows.length : undefined,
    isTask: script.requestOf(row).get('params')?.get('task') !== undefined,
    cancelAfterMs: status === 'cancelled' ? rows.duration.get(row) : undefined,
    didSucceed: status === 'ok',
    isPartial: isPartial(script.reader.load(rows.first.get(row)).record),
    questions: questionsOf(script, row),
  };
}

/** A modern client says who it is in every request, so any step will do for it. */
export function openingOf(script: Script, step: Step): Opening {
  const { rows } = script.reader.timeline;
  const request = script.requestOf(step.rows[0]!);
  const identity = identityOf(request, script.replyOf(step.rows[0]!) ?? request);
  const isKnown = step.kind === 'handshake' || eraAt(script.reader, step.rows[0]!) === 'modern';
  const nestedRoots: number[] = [];
  for (let row = 0; row < rows.count; row++)
    if (rows.methodOf(row) === 'roots/list' && rows.parent.get(row) !== NONE) nestedRoots.push(row);
  return {
    client: isKnown && identity.clientCapabilities ? recordedClientOf(identity) : undefined,
    questions: questionsIn(
      script,
      [...script.requestsUnder(NONE), ...nestedRoots].toSorted((a, b) => a - b),
    ),
  };
}
