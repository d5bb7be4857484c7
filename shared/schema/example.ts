/** A value that the schema accepts, to start from. */
import RandExp from 'randexp';
import { JsonSpan } from '../json/span.ts';
import { type Member, objectOf } from '../json/write.ts';
import { FormModel } from './model.ts';
import { ownProblem } from './problems.ts';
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
  'relative-json-pointer': '0/example',
};

/** A schema may ask for a million items, or for itself without end. */
const MAX_VALUES = 2000;
const MAX_LENGTH = 10_000;
const MAX_RETRIES = 200;

function matching(pattern: string, least: number, most: number, nth: number): string | undefined {
  // A repeat of thousands, or repeats of repeats, would be written out in full.
  const nested = Array.from(pattern.matchAll(/\)\{(\d+)/g), (match) => Number(match[1]) || 1);
  if (/\{\d{4}/.test(pattern) || nested.reduce((a, b) => a * b, 1) > MAX_LENGTH || pattern.length > 1000)
    return undefined;
  try {
    const generator = new RandExp(pattern);
    let empty: string | undefined;
    for (let seed = 1; seed < 200; seed++) {
      let state = seed + 200 * nth;
      let budget = MAX_LENGTH;
      generator.max = Math.max(3, least);
      generator.randInt = (from, to) => {
        if (--budget < 0) throw new RangeError('The pattern repeats too much.');
        return from + ((state = (state * 48_271) % 2_147_483_647) % (to - from + 1));
      };
      const text = generator.gen();
      if (text.length < least || text.length > most) continue;
      if (text) return text;
      empty = text;
    }
    return empty;
  } catch {
    // A pattern that cannot be followed leaves the plain example.
  }
  return undefined;
}

function exampleText({ format = '', pattern, isBase64, limits }: Shape, nth: number): string {
  const most = Number(limits.maxLength ?? Infinity);
  const least = Math.min(Number(limits.minLength ?? 0), most, MAX_LENGTH);
  if (Object.hasOwn(FORMATS, format)) return FORMATS[format]!;
  const matched = pattern === undefined ? undefined : matching(pattern, least, most, nth);
  return matched ?? (isBase64 ? 'ZXhhbXBsZQ==' : `${nth > 0 ? nth : ''}example`.padEnd(least, 'x').slice(0, most));
}

function exampleNumber({ control, limits }: Shape, nth: number): string {
  const { minimum, exclusiveMinimum, maximum, exclusiveMaximum, multipleOf } = limits;
  const low = Math.max(Number(minimum ?? -Infinity), Number(exclusiveMinimum ?? -Infinity));
  const high = Math.min(Number(maximum ?? Infinity), Number(exclusiveMaximum ?? Infinity));
  const step = Number(multipleOf) || 1;
  const fits = (number: number): boolean =>
    Math.abs(number) <= Number.MAX_SAFE_INTEGER &&
    number >= low &&
    number <= high &&
    number !== Number(exclusiveMinimum) &&
    number !== Number(exclusiveMaximum) &&
    (control !== 'integer' || Number.isInteger(number));
  const start = Math.ceil(Math.min(Math.max(1, low), high) / step);
  const offsets = Array.from({ length: nth + 10 }, (_, index) => index);
  const near = [...offsets, ...offsets.map((offset) => -1 - offset)]
    .map((offset) => (start + offset) * step)
    .map((number) => (Number.isInteger(number) ? number : Number(number.toPrecision(15))))
    .filter(fits);
  const found = near[nth % near.length] ?? [(low + high) / 2].find(fits);
  // A bound as it was written is exact at any size.
  return String(found ?? minimum ?? maximum ?? [low * 2, high * 2].find(Number.isFinite) ?? 0);
}

class ExampleMaker {
  private budget = MAX_VALUES;
  private retries = MAX_RETRIES;
  private readonly ancestors: string[] = [];

  constructor(private readonly model: FormModel) {}

  private objectFor(schemas: JsonSpan[], first: Shape, nth: number, wantsAll: boolean): string {
    const choices = first.pickers.map(({ chosen }) => chosen);
    const members: Member[] = [];
    const isAbsent = (name: string): boolean => !members.some(([key]) => key === name);
    // Filling one member may make a condition hold, and that may require another.
    for (let shape = first, pass = 0; pass < 5; pass++, shape = this.model.shape(schemas, objectOf(members), choices)) {
      const least = Number(shape.limits.minProperties ?? 0);
      for (const [name, own] of shape.properties)
        if (shape.required.has(name) && isAbsent(name)) members.push([name, this.make(own, nth)]);
      for (const [name, own] of pass === 0 ? shape.properties : [])
        if ((wantsAll || members.length < least) && isAbsent(name) && !this.model.shape(own).defect)
          members.push([name, this.make(own, nth)]);
      while (members.length < Math.min(least, this.budget))
        members.push([`key${members.length + 1}`, this.make(shape.others ?? [], 0)]);
    }
    return objectOf(members);
  }

  private arrayFor(shape: Shape, isAgain: boolean): string {
    const recurs = isAgain || this.ancestors.includes(this.model.shape(shape.rest ?? []).id);
    const least = Number(shape.limits.minItems ?? 0);
    const wanted = Math.max(least, shape.prefix.length, Number(shape.rest !== undefined && !recurs));
    const length = Math.min(wanted, Number(shape.limits.maxItems ?? Infinity));
    const items: string[] = [];
    for (let nth = 0; items.length < length; nth++) {
      if (this.budget <= 0) break;
      const item = this.make(schemasOfItem(shape, items.length) ?? [], shape.isUnique ? nth : 0);
      if (!shape.isUnique || !items.includes(item) || --this.retries < 0) items.push(item);
    }
    return `[${items.join(',')}]`;
  }

  build(schemas: JsonSpan[], shape: Shape, nth: number, mayFillAll: boolean): string {
    const isAgain = this.ancestors.includes(shape.id);
    if (this.budget < 0 || this.ancestors.length > 50 || (isAgain && shape.nullable)) return 'null';
    this.ancestors.push(shape.id);
    try {
      switch (shape.control) {
        case 'enum':
          return shape.options[nth % shape.options.length]?.json ?? 'null';
        case 'boolean':
          return String(nth % 2 === 1);
        case 'number':
        case 'integer':
          return exampleNumber(shape, nth);
        case 'object':
          return this.objectFor(
            schemas,
            shape,
            nth,
            mayFillAll && this.ancestors.length === 1 && shape.required.size === 0,
          );
        case 'array':
          return this.arrayFor(shape, isAgain);
        default:
          return JSON.stringify(exampleText(shape, nth));
      }
    } finally {
      this.ancestors.pop();
    }
  }

  /** The schema's own values come first, but servers do publish defaults that they would refuse. */
  private *candidates(schemas: JsonSpan[], nth: number): Generator<string> {
    const all = this.model.alternatives(schemas);
    const fresh = all.filter(({ id, defect }) => !defect && !this.ancestors.includes(id));
    const shapes = fresh.length > 0 ? fresh : all.slice(0, 1);
    for (const shape of nth === 0 ? shapes : [])
      for (const given of [shape.exampleJson, shape.defaultJson]) {
        const isTelling = given !== undefined && given !== 'null' && given !== '""';
        if (isTelling && !ownProblem(shape, JsonSpan.of(given)) && this.model.accepts(schemas, given)) yield given;
      }
    for (const shape of shapes) yield this.build(schemas, shape, nth, true);
    for (const offset of [0, 1, 2]) for (const shape of shapes) yield this.build(schemas, shape, nth + offset, false);
  }

  make(schemas: JsonSpan[], nth: number): string {
    this.budget--;
    let first: string | undefined;
    for (const json of this.candidates(schemas, nth)) {
      first ??= json;
      if (this.retries < 0) break;
      if (this.model.accepts(schemas, json)) return json;
      this.retries--;
    }
    return first!;
  }
}

/** Of the whole schema, or of some `part` of it. With a `branch`, of that branch of the part's union. */
export function exampleOf(drawn: FormModel, part: JsonSpan[] = drawn.root, branch?: Shape): string {
  const maker = new ExampleMaker(new FormModel(drawn.root[0], true));
  return branch ? maker.build(part, branch, 0, false) : maker.make(part, 0);
}
