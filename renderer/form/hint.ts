import { clip, oneLine } from '../../shared/format.ts';
import type { Shape } from '../../shared/schema/shape.ts';

const LIMIT_WORDS: Record<string, string> = {
  minimum: 'at least',
  exclusiveMinimum: 'above',
  maximum: 'at most',
  exclusiveMaximum: 'below',
  multipleOf: 'multiple of',
  minLength: 'length from',
  maxLength: 'length to',
  minItems: 'items from',
  maxItems: 'items to',
  minProperties: 'entries from',
  maxProperties: 'entries to',
};
/** Schema generators write these for "any integer". */
const IS_SAFE_BOUND = /^-?9007199254740991$/;

function typeOf({ control, options, format, types, prefix, isMap, properties }: Shape): string {
  if (control === 'enum') return options.length === 1 ? 'constant' : `one of ${options.length}`;
  if (control === 'array' && prefix.length > 0) return `tuple of ${prefix.length}`;
  if (control === 'object' && isMap && properties.size === 0) return 'map';
  return format ?? (control === 'json' ? types.join(' or ') || 'any JSON' : control);
}

export function hintOf(shape: Shape, isRequired: boolean): string {
  const { nullable, limits, pattern, format, isUnique, defaultJson } = shape;
  const parts = [
    typeOf(shape) + (nullable ? ' or null' : ''),
    ...Object.entries(limits).map(([key, bound]) => !IS_SAFE_BOUND.test(bound) && `${LIMIT_WORDS[key]} ${bound}`),
    isUnique && 'no repeats',
    isRequired && 'required',
    defaultJson && `default ${clip(defaultJson, 60)}`,
    pattern && !format && `matches ${clip(pattern, 60)}`,
  ];
  return oneLine(parts.filter(Boolean).join(' · '), 240);
}
