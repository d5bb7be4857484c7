/** Arguments that ask a tool to take its time. A tool that does so has not hung. */
import { JsonSpan } from '../json/span.ts';
import type { Member } from '../json/write.ts';
import { FormModel } from '../schema/model.ts';

const WAIT = /duration|delay|sleep|wait|pause|timeout|(?:^|_)(?:ms|secs?|(?:milli)?seconds|millis)$/i;

/** Each such argument, with the least that it can ask for. */
export function leastWaits(schema: JsonSpan): Member[] {
  const model = new FormModel(schema);
  return [...model.shape(model.root).properties].flatMap(([name, schemas]): Member[] => {
    if (!WAIT.test(name)) return [];
    const { control, limits } = model.shape(schemas);
    if (control !== 'number' && control !== 'integer') return [];
    // A timeout of 0 often means none.
    const least = Math.max(
      Number(/timeout/i.test(name)),
      Number(limits.minimum ?? 0),
      Number(limits.exclusiveMinimum ?? -1) + 1,
    );
    return [[name, String(Number.isFinite(least) ? least : 0)]];
  });
}

/** The argument by which a call asks for more than the least wait. One that is left out has its default. */
export function waitAskedFor(waits: Member[], args: string): string | undefined {
  const given = JsonSpan.of(args);
  return waits.find(([name, least]) => {
    const value = given.get(name);
    return value?.type !== 'number' || Number(value.raw) > Number(least);
  })?.[0];
}
