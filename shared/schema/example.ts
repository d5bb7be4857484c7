/** A value that the schema accepts, to start from. */
import RandExp from 'randexp';
import type { JsonSpan } from '../json/span.ts';
import { type Member, objectOf } from '../json/write.ts';
import type { FormModel } from './model.ts';
import { schemasOfItem, type Shape } from './shape.ts';

const FORMATS: Record<string, string> = {
  'date-time': '2026-01-31T12:00:00Z',
  date: '2026-01-31',
  time: '12:00:00Z',
  duration: 'PT1H',
  email: 'user@example.com',
  hostname: 'example.com',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  uri: 'https://example.com/',
  url: 'https://example.com/',
  uuid: '123e4567-e89b-42d3-a456-426614174000',
  'json-pointer': '/example',
};

/** A schema may ask for a million items, or for itself without end. */
const MAX_VALUES = 2000;
const MAX_LENGTH = 10_000;

function matching(pattern: string, least: number, most: number): string | undefined {
  // A repeat of thousands would be written out in full.
  if (/\{\d{4}/.test(pattern) || pattern.length > 1000) return undefined;
  try {
    const generator = new RandExp(pattern);
    for (let seed = 1; seed < 200; seed++) {
      let state = seed;
      let budget = MAX_LENGTH;
      generator.max = Math.max(3, least);
      generator.randInt = (from, to) => {
        if (--budget < 0) throw new RangeError('The pattern repeats too much.');
        return from + ((state = (state * 48_271) % 2_147_483_647) % (to - from + 1));
      };
      const text = generator.gen();
      if (text.length >= least && text.length <= most) return text;
    }
  } catch {
    // A pattern that cannot be followed leaves the plain example.
  }
  return undefined;
}

function exampleText({ format, pattern, isBase64, limits }: Shape, nth: number): string {
  const least = Math.min(Number(limits.minLength ?? 1), MAX_LENGTH);
  const most = Number(limits.maxLength ?? Infinity);
  const known =
    FORMATS[format ?? ''] ?? (isBase64 ? 'ZXhhbXBsZQ==' : pattern && matching(pattern, Math.min(least, most), most));
  return known || `${nth > 0 ? nth : ''}example`.padEnd(least, 'x').slice(0, most);
}

function exampleNumber({ control, limits }: Shape, nth: number): number {
  const { minimum, exclusiveMinimum, maximum, exclusiveMaximum, multipleOf } = limits;
  const low = Math.max(Number(minimum ?? -Infinity), Number(exclusiveMinimum ?? -Infinity));
  const high = Math.min(Number(maximum ?? Infinity), Number(exclusiveMaximum ?? Infinity));
  const step = Number(multipleOf) || 1;
  const fits = (number: number): boolean =>
    number >= low &&
    number <= high &&
    number !== Number(exclusiveMinimum) &&
    number !== Number(exclusiveMaximum) &&
    (control !== 'integer' || Number.isInteger(number));
  const start = Math.ceil(Math.min(Math.max(1, low), high) / step);
  const near = [nth, nth + 1, 0, -1, -2, 2, 3].map((offset) => Number(((start + offset) * step).toPrecision(15)));
  return near.find(fits) ?? (low + high) / 2;
}

export function exampleOf(model: FormModel): string {
  let budget = MAX_VALUES;
  const ancestors: string[] = [];

  const objectFor = (schemas: JsonSpan[], first: Shape, choices: number[]): string => {
    const members: Member[] = [];
    // Filling one member may make a condition hold, and that may require another.
    for (let shape = first, pass = 0; pass < 5; pass++, shape = model.shape(schemas, objectOf(members), choices)) {
      const wantsAll = ancestors.length === 1 && first.required.size === 0;
      const due = [...shape.properties].filter(([name, own]) => {
        const isWanted =
          shape.required.has(name) ||
          (pass === 0 && (wantsAll || members.length < Number(shape.limits.minProperties)) && !model.shape(own).defect);
        return isWanted && !members.some(([key]) => key === name);
      });
      for (const [name, own] of due) members.push([name, make(own, 0)]);
      while (members.length < Math.min(Number(shape.limits.minProperties), budget))
        members.push([`key${members.length + 1}`, make(shape.others ?? [], 0)]);
    }
    return objectOf(members);
  };

  const make = (schemas: JsonSpan[], nth: number): string => {
    const shapes = model.alternatives(schemas);
    const shape = shapes.find(({ id, defect }) => !defect && !ancestors.includes(id)) ?? shapes[0]!;
    const isAgain = ancestors.includes(shape.id);
    const given =
      nth === 0 ? (shape.exampleJson ?? (shape.defaultJson === 'null' ? undefined : shape.defaultJson)) : undefined;
    if (given !== undefined) return given;
    if (--budget < 0 || ancestors.length > 50 || (isAgain && shape.nullable)) return 'null';
    ancestors.push(shape.id);
    try {
      switch (shape.control) {
        case 'enum':
          return shape.options[nth % shape.options.length]?.json ?? 'null';
        case 'boolean':
          return String(nth % 2 === 1);
        case 'number':
        case 'integer':
          return String(exampleNumber(shape, nth));
        case 'object':
          return objectFor(
            schemas,
            shape,
            shape.pickers.map(({ chosen }) => chosen),
          );
        case 'array': {
          const recurs = isAgain || ancestors.includes(model.shape(shape.rest ?? []).id);
          const wanted = Math.max(
            Number(shape.limits.minItems ?? 0),
            shape.prefix.length,
            Number(shape.rest !== undefined && !recurs),
          );
          const length = Math.max(0, Math.min(wanted, Number(shape.limits.maxItems ?? Infinity), budget));
          return `[${Array.from({ length }, (_, index) => make(schemasOfItem(shape, index) ?? [], index)).join(',')}]`;
        }
        default:
          return JSON.stringify(exampleText(shape, nth));
      }
    } finally {
      ancestors.pop();
    }
  };
  return make(model.root, 0);
}
