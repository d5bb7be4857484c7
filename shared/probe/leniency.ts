/** Invalid input that the common SDKs let through by design, and that is no error of a server's author. */
import { atPointer } from '../json/pointer.ts';
import { JsonSpan } from '../json/span.ts';
import { syntaxProblem } from '../json/value.ts';
import type { Validate } from '../rules/rule.ts';
import { FormModel } from '../schema/model.ts';
import { ownProblem } from '../schema/problems.ts';
import { schemasOfItem } from '../schema/shape.ts';
import type { Violation } from '../schema/validate.ts';

const BY_KEYWORD: Record<string, string> = {
  false: 'It takes a key that its schema forbids',
  format: 'It does not check a format',
  uniqueItems: 'It takes repeated items',
};
const MAX_WEIGHED_CHILDREN = 50;

/** What lenient parsers make of a value. */
function readingsOf({ type, raw, string = '' }: JsonSpan): string[] {
  if (type === 'boolean') return [`"${raw}"`, raw === 'true' ? '1' : '0'];
  const asBoolean = /^"?(?:-?[01](?:\.0)?|[tfyn]|yes|no|on|off)"?$/i.test(raw) ? ['true'] : [];
  return [...asBoolean, ...(type === 'number' ? [`"${raw}"`] : syntaxProblem(string) ? [] : [string])];
}

const isUnicode = (value: JsonSpan): boolean => /[^ -~]/.test(value.string ?? '');

/** The validator only says that a union failed, so the branch that fits best is searched for a plain breach. */
function hasPlainBreach(model: FormModel, schemas: JsonSpan[], value: JsonSpan): boolean {
  const shape = model.shape(schemas, value.raw);
  if (ownProblem(shape, value))
    return (
      value.type !== 'null' &&
      !isUnicode(value) &&
      readingsOf(value).every((json) => ownProblem(shape, JsonSpan.of(json)))
    );
  if (value.type === 'object' && [...shape.required].some((name) => !value.get(name))) return true;
  return [...value.children()].slice(0, MAX_WEIGHED_CHILDREN).some((child, index) => {
    const own =
      child.key === undefined ? schemasOfItem(shape, index) : (shape.properties.get(child.key) ?? shape.others);
    return own !== undefined && hasPlainBreach(model, own, child);
  });
}

/** How the server was lenient, if that is all. */
export function leniencyIn(
  { pointer, keyword }: Violation,
  schema: string,
  args: string,
  validate: Validate,
): string | undefined {
  if (Object.hasOwn(BY_KEYWORD, keyword)) return BY_KEYWORD[keyword];
  const value = atPointer(JsonSpan.of(args), pointer);
  if (!value || keyword === 'required') return undefined;
  if (value.type === 'null') return 'It takes null for a value that cannot be null';
  if (value.isContainer) {
    const model = new FormModel(JsonSpan.of(schema));
    const isLenient = /^(?:any|one)Of$/.test(keyword) && !hasPlainBreach(model, model.root, JsonSpan.of(args));
    return isLenient ? 'It reads a union loosely' : undefined;
  }
  if (/^(?:pattern|m..Length|anyOf)$/.test(keyword) && isUnicode(value)) return 'It reads Unicode in its own way';
  const fits = (json: string): boolean => {
    const own = validate(schema, args.slice(0, value.start) + json + args.slice(value.end)).violations.filter(
      (one) => one.pointer === pointer,
    );
    // A number is also read as a date.
    return own.length === 0 || own.some((one) => one.keyword === 'format');
  };
  return readingsOf(value).some(fits) ? 'It converts a value of the wrong type' : undefined;
}
