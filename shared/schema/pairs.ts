/** `key=value` on the command line. The schema decides a value's type; its content never does. */
import { JsonSpan } from '../json/span.ts';
import { syntaxProblem } from '../json/value.ts';
import { compact } from '../json/write.ts';
import type { Field } from './fields.ts';
import { describeTypes } from './problems.ts';

export function jsonOfPair(name: string, text: string, field: Field | undefined): string {
  const quoted = JSON.stringify(text);
  const option =
    field?.options.find(({ json }) => JsonSpan.of(json).string === text) ??
    field?.options.find(({ json }) => json === text);
  if (option) return option.json;
  const types = field?.types.length ? field.types : (field?.options.map(({ json }) => JsonSpan.of(json).type) ?? []);
  if (types.includes('string')) return quoted;

  const json = syntaxProblem(text) ? undefined : compact(text);
  if (types.length === 0) return json ?? quoted;
  const type = json && JsonSpan.of(json).type;
  if (
    type &&
    (types.includes(type) || (type === 'number' && types.includes('integer')) || (type === 'null' && field?.nullable))
  )
    return json!;
  throw new Error(
    `${name} takes ${describeTypes([...new Set(types)])}, and ${quoted} is not one. To send it anyway, use --args.`,
  );
}
