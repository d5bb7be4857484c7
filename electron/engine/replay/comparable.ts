/** How a step ended, without what belongs to its transport or its era. */
import { isPartial } from '../../../shared/capture/record.ts';
import { NONE } from '../../../shared/capture/tables.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { type Member, objectOf } from '../../../shared/json/write.ts';
import { listOfMethod } from '../../../shared/protocol/catalog.ts';
import { identityOf } from '../../../shared/protocol/identity.ts';
import type { Aside, Change } from '../../../shared/replay/changes.ts';
import { endOfCall } from '../view/outcome.ts';
import { questionsOf } from './questions.ts';
import type { Script, Step } from './script.ts';

const RESERVED_META = /^io\.modelcontextprotocol\/|^progressToken$/;
const UNFINISHED = /^(?:waiting|working|needs input|cancelled|no reply|timed out)$/;
const ERA_POINTER = /^\/(?:capabilities(?:\/|$)|tools\/[^/]+\/execution(?:\/|$))/;

/** An object's members, less those named and the protocol's own part of `_meta`. */
export function ownMembers(object: JsonSpan, dropped: RegExp): Member[] {
  return object.members.flatMap((member): Member[] => {
    if (dropped.test(member.key!)) return [];
    if (member.key !== '_meta' || member.type !== 'object') return [[member.key!, member.raw]];
    const own = member.members.filter(({ key }) => !RESERVED_META.test(key!));
    return own.length > 0 ? [['_meta', objectOf(own.map(({ key, raw }) => [key!, raw]))]] : [];
  });
}

/** By name, so that neither order nor paging is a difference. */
function entriesByName(entries: JsonSpan[]): string {
  const seen = new Map<string, number>();
  return objectOf(
    entries.map((entry) => {
      const name = (entry.get('uri') ?? entry.get('uriTemplate') ?? entry.get('name'))?.string ?? '';
      const nth = (seen.get(name) ?? 0) + 1;
      seen.set(name, nth);
      return [nth > 1 ? `${name} (${nth})` : name, entry.raw];
    }),
  );
}

function membersOfEnd(script: Script, step: Step, dropped: RegExp): Member[] | undefined {
  const { reader } = script;
  const last = step.rows.at(-1)!;
  const { rows } = reader.timeline;
  const end =
    UNFINISHED.test(rows.statusOf(last)) || isPartial(reader.load(rows.last.get(last)).record)
      ? undefined
      : endOfCall(reader, last);
  const [result, error] = [end?.get('result'), end?.get('error')];
  if (!end) return undefined;
  if (error && error.type !== 'null') return [['error', error.raw]];
  if (result?.type !== 'object') return [['result', result?.raw ?? 'null']];
  if (step.kind === 'handshake') {
    const { serverInfo = '{}', capabilities = '{}', instructions } = identityOf(script.requestOf(last), end);
    return [
      ['serverInfo', serverInfo],
      ['capabilities', capabilities],
      ['instructions', JSON.stringify(instructions ?? null)],
    ];
  }
  const members = ownMembers(result, dropped);
  const list = step.kind === 'list' ? listOfMethod(script.nameOf(step).method) : undefined;
  if (!list || result.get(list)?.type !== 'array') return members;
  const entries = step.rows.flatMap((row) => script.replyOf(row)?.get('result')?.get(list)?.items ?? []);
  return [[list, entriesByName(entries)], ...members.filter(([key]) => key !== list && key !== 'nextCursor')];
}

export interface Leniency {
  acrossEras: boolean;
  /** Set where the server's questions could not all be told to their calls. */
  withoutQuestions: boolean;
}

/** Undefined when the step got no reply. */
export function comparableOf(
  script: Script,
  step: Step,
  { acrossEras, withoutQuestions }: Leniency,
): JsonSpan | undefined {
  const members = membersOfEnd(script, step, acrossEras ? /^(?:resultType|ttlMs|cacheScope)$/ : /^resultType$/);
  // Servers keep the roots for a while, so whether they ask says nothing.
  const asked = (withoutQuestions ? [] : questionsOf(script, step.rows[0]!))
    .filter(({ method }) => method !== 'roots/list')
    .toSorted((a, b) => a.method.localeCompare(b.method))
    .map(({ gist }) => gist);
  return (
    members && JsonSpan.of(objectOf(asked.length > 0 ? [...members, ['questions', `[${asked.join()}]`]] : members))
  );
}

export function hasLooseQuestions(script: Script): boolean {
  const { rows } = script.reader.timeline;
  return script.requestsUnder(NONE).some((row) => /^(?:elicitation|sampling)\//.test(rows.methodOf(row)));
}

/** What is bound to change with a release, or with the era. */
export function expectedChange({ pointer, before, after }: Change, step: Step, acrossEras: boolean): Aside | undefined {
  if (step.kind === 'handshake' && /^\/serverInfo(?:\/|$)/.test(pointer)) return 'identity';
  const isNotFound = pointer === '/error/code' && [before, after].toSorted().join() === '-32002,-32602';
  return acrossEras && (isNotFound || (step.kind !== 'call' && ERA_POINTER.test(pointer))) ? 'era' : undefined;
}
