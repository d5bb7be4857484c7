/** How a value breaks its own shape, children aside. It is only a mark: the value can still be sent. */
import type { JsonSpan } from '../json/span.ts';
import { compact } from '../json/write.ts';
import { isSameJson, type Shape } from './shape.ts';

export function describeTypes(types: string[]): string {
  return types.map((type) => `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`).join(' or ');
}

function sizeProblem(
  size: number,
  least: string | undefined,
  most: string | undefined,
  noun: string,
): string | undefined {
  if (size < Number(least)) return `Must have at least ${least} ${noun}.`;
  return size > Number(most) ? `Must have at most ${most} ${noun}.` : undefined;
}

function limitProblem({ limits }: Shape, value: JsonSpan): string | undefined {
  const { minimum, exclusiveMinimum, maximum, exclusiveMaximum, minLength, maxLength } = limits;
  if (value.type === 'array') return sizeProblem(value.items.length, limits.minItems, limits.maxItems, 'items');
  if (value.type === 'object')
    return (
      (limits.minProperties ?? limits.maxProperties) &&
      sizeProblem(value.members.length, limits.minProperties, limits.maxProperties, 'entries')
    );
  if (value.type === 'string')
    return (
      (minLength ?? maxLength) && sizeProblem(Array.from(value.string!).length, minLength, maxLength, 'characters')
    );
  const number = Number(value.raw);
  if (number < Number(minimum)) return `Must be at least ${minimum}.`;
  if (number <= Number(exclusiveMinimum)) return `Must be above ${exclusiveMinimum}.`;
  if (number > Number(maximum)) return `Must be at most ${maximum}.`;
  return number >= Number(exclusiveMaximum) ? `Must be below ${exclusiveMaximum}.` : undefined;
}

export function ownProblem(shape: Shape, value: JsonSpan): string | undefined {
  const { control, types, options, nullable } = shape;
  if (value.type === 'null')
    return nullable || (control !== 'enum' && types.length === 0) ? undefined : 'Must not be null.';
  if (control === 'enum') {
    const json = compact(value.raw);
    return options.some((option) => isSameJson(option.json, json)) ? undefined : 'Must be one of the choices.';
  }
  const isInteger = value.type === 'number' && Number.isInteger(Number(value.raw));
  return types.length === 0 || types.includes(value.type) || (isInteger && types.includes('integer'))
    ? limitProblem(shape, value)
    : `Must be ${describeTypes(types)}.`;
}

/** An integer that a host written in JavaScript would change. */
export const isRounded = (literal: string): boolean =>
  /^-?\d{16,}$/.test(literal) && !Number.isSafeInteger(Number(literal));
