/** The form model: for a value and its schemas, the shape to draw. Branches and conditions follow the value. */
import { JsonSpan } from '../json/span.ts';
import { type Keywords, SchemaDocument } from './document.ts';
import { ownProblem } from './problems.ts';
import { commonTypes, optionsOf, schemasOfItem, type Settled, type Shape, shapeOf } from './shape.ts';

/** References may form cycles and unions may multiply, so one question gets this many steps. */
const MAX_STEPS = 20_000;
const MAX_DEPTH = 40;
const MAX_WEIGHED_MEMBERS = 1000;
const MAX_WEIGHED_ITEMS = 20;

interface Walk extends Settled {
  value?: JsonSpan;
  choices: readonly (number | undefined)[];
  seen: Set<number>;
  depth: number;
  /** The value fits several branches of a `oneOf`. */
  isAmbiguous?: boolean;
}

export class FormModel {
  readonly root: JsonSpan[];
  private readonly document: SchemaDocument;
  private readonly shapes = new Map<string, Shape>();
  /** For one question. Without it, each level of a recursive union would double the work. */
  private readonly misfits = new Map<string, number>();
  private steps = 0;

  /** `isStrict` reads conditions and `oneOf` as a validator does, which suits a finished value and not one being typed. */
  constructor(
    schema: JsonSpan | undefined,
    private readonly isStrict: boolean = false,
  ) {
    this.root = [schema ?? JsonSpan.of('{"type":"object"}')];
    this.document = new SchemaDocument(this.root[0]!);
  }

  /** `choices` are the branches that the user picked. Without one, a union takes the branch that the value fits best. */
  shape(schemas: JsonSpan[], json?: string, choices: readonly (number | undefined)[] = []): Shape {
    this.steps = 0;
    this.misfits.clear();
    return this.settle(schemas, json === undefined ? undefined : JsonSpan.of(json), choices, 0);
  }

  /** Whether the value is valid, as far as can be told without running a pattern. */
  accepts(schemas: JsonSpan[], json: string): boolean {
    this.steps = 0;
    this.misfits.clear();
    return this.misfit(schemas, JsonSpan.of(json), 1) < 1;
  }

  private settle(schemas: JsonSpan[], value: JsonSpan | undefined, choices: Walk['choices'], depth: number): Shape {
    const walk: Walk = {
      id: '',
      parts: [],
      pickers: [],
      nullable: false,
      required: [],
      value,
      choices,
      seen: new Set(),
      depth,
    };
    for (const schema of schemas) this.add(schema, walk);
    const types = commonTypes(walk.parts).filter((type) => type !== 'null');
    if (types.length > 1 && !walk.options && !walk.parts.some((part) => optionsOf(part).length > 0)) {
      walk.type =
        types[this.pick(walk, types, (index) => Number(types[index]!.replace('integer', 'number') !== value!.type))];
    }
    if (walk.isAmbiguous && depth > 0) walk.defect ??= 'It fits more than one branch.';
    const id = [[...walk.seen], walk.type, walk.required, walk.defect].join('|');
    let shape = this.shapes.get(id);
    if (!shape) this.shapes.set(id, (shape = shapeOf({ ...walk, id })));
    return shape;
  }

  private add(schema: JsonSpan, walk: Walk): void {
    if (walk.seen.has(schema.start)) return;
    walk.seen.add(schema.start);
    if (++this.steps > MAX_STEPS || walk.depth > MAX_DEPTH) walk.defect = 'The schema is too tangled to draw.';
    if (schema.raw === 'false') walk.defect = 'The schema allows no value here.';
    if (walk.defect) return;
    const part = this.document.keywords(schema);
    walk.parts.push(part);

    const reference = (part.get('$ref') ?? part.get('$dynamicRef'))?.string;
    const target = reference === undefined ? undefined : this.document.follow(reference);
    if (target) this.add(target, walk);
    else if (reference !== undefined)
      walk.defect = `The schema refers to ${reference}, which ${reference.startsWith('#') ? 'is not in it' : 'is remote, and is not fetched'}.`;
    for (const member of part.get('allOf')?.items ?? []) this.add(member, walk);
    for (const keyword of ['oneOf', 'anyOf']) this.addUnion(part.get(keyword)?.items ?? [], walk);
    if (this.isStrict && walk.value && part.has('oneOf')) {
      const { value, depth } = walk;
      const fitting = part.get('oneOf')!.items.filter((branch) => this.misfit([branch], value, depth + 1) < 1);
      walk.isAmbiguous ||= fitting.length > 1;
    }
    this.addConditional(part, walk);
  }

  private addUnion(all: JsonSpan[], walk: Walk): void {
    if (all.length === 0) return;
    const plain = all.map((branch) => this.settle([branch], undefined, [], walk.depth + 1));
    const isNull = ({ control, options, nullable }: Shape): boolean =>
      control === 'enum' && options.length === 0 && nullable;
    const kept = [...all.keys()].filter((index) => !isNull(plain[index]!));
    walk.nullable ||= plain.some(({ nullable }) => nullable);
    if (kept.length === 1) return this.add(all[kept[0]!]!, walk);
    if (plain.every(({ control }) => control === 'enum')) {
      walk.options = plain.flatMap(({ options }) => options);
      return;
    }
    const labels = kept.map((index) => this.labelOf(all[index]!, plain[index]!));
    const distinct = labels.map((label, index) =>
      labels.indexOf(label) === labels.lastIndexOf(label) ? label : `${label} ${index + 1}`,
    );
    const chosen = this.pick(walk, distinct, (index) => this.misfit([all[kept[index]!]!], walk.value!, walk.depth + 1));
    this.add(all[kept[chosen]!]!, walk);
  }

  private pick(walk: Walk, labels: string[], misfitOf: (index: number) => number): number {
    let chosen = walk.choices[walk.pickers.length];
    if (chosen === undefined || chosen >= labels.length) {
      // A large value may use up the steps in telling branches apart, and must not stop the chosen one from being drawn.
      const { steps } = this;
      const misfits = labels.map((_, index) => {
        const misfit = walk.value ? misfitOf(index) : 0;
        if (walk.depth === 0) this.steps = steps;
        return misfit;
      });
      chosen = misfits.indexOf(Math.min(...misfits));
    }
    walk.pickers.push({ labels, chosen });
    return chosen;
  }

  private labelOf(branch: JsonSpan, shape: Shape): string {
    const own = this.document.keywords(branch);
    const named = own.get('title')?.string ?? own.get('$ref')?.string?.split(/[/#]/).at(-1);
    const constants = [...shape.properties].flatMap(([name, schemas]) => {
      const [only, second] = optionsOf(this.document.keywords(schemas[0] ?? branch));
      return only && !second
        ? [only.json.startsWith('"') ? JsonSpan.of(only.json).string! : `${name}: ${only.json}`]
        : [];
    });
    const kind = shape.control === 'enum' ? 'choice' : (shape.format ?? shape.types[0] ?? 'any');
    return named || constants[0] || [...shape.properties.keys()].slice(0, 2).join(', ') || kind;
  }

  private addConditional(part: Keywords, walk: Walk): void {
    const { value } = walk;
    const condition = part.get('if');
    if (condition) {
      // While the field that decides is still empty, neither outcome is drawn.
      const tested = this.document.keywords(condition).get('properties')?.members ?? [];
      const holds = value && this.misfit([condition], value, walk.depth + 1) < 1;
      const isUndecided =
        !value || (!this.isStrict && holds && tested.length > 0 && !tested.some(({ key }) => value.get(key!)));
      const outcome = isUndecided ? undefined : part.get(holds ? 'then' : 'else');
      if (outcome) this.add(outcome, walk);
    }
    for (const dependent of ['dependentSchemas', 'dependentRequired', 'dependencies'].flatMap(
      (keyword) => part.get(keyword)?.members ?? [],
    )) {
      if (!value?.get(dependent.key!)) continue;
      if (dependent.type === 'array') walk.required.push(...dependent.items.flatMap((name) => name.string ?? []));
      else this.add(dependent, walk);
    }
  }

  /** How badly a value fits: 1 or more when it is invalid. A fraction only tells branches apart. Patterns are left out. */
  private misfit(schemas: JsonSpan[], value: JsonSpan, depth: number): number {
    const key = `${schemas.map(({ start }) => start)}|${value.start}`;
    let misfit = this.misfits.get(key);
    if (misfit === undefined) this.misfits.set(key, (misfit = this.weigh(schemas, value, depth)));
    return misfit;
  }

  private weigh(schemas: JsonSpan[], value: JsonSpan, depth: number): number {
    const shape = this.settle(schemas, value, [], depth);
    if (shape.defect) return 1;
    // A wrong type or constant says more about the branch than any number of missing members.
    let misfit = ownProblem(shape, value) ? 100 : 0;
    const step = Number(shape.limits.multipleOf);
    if (value.type === 'number' && Number.isInteger(step) && Number(value.raw) % step) misfit++;
    for (const negation of shape.negations) if (this.misfit([negation], value, depth + 1) < 1) misfit++;
    const members = value.members;
    if (value.type === 'object')
      for (const name of shape.required) if (!members.some(({ key }) => key === name)) misfit++;
    for (const member of members.slice(0, MAX_WEIGHED_MEMBERS)) {
      const own = shape.properties.get(member.key!);
      if (own) misfit += this.misfit(own, member, depth + 1);
      else misfit += shape.others ? 1e-4 + this.misfit(shape.others, member, depth + 1) : 10;
    }
    for (const [index, item] of value.items.slice(0, MAX_WEIGHED_ITEMS).entries()) {
      const own = schemasOfItem(shape, index);
      misfit += own ? this.misfit(own, item, depth + 1) : 1;
    }
    return misfit;
  }

  /** Every shape that the schemas can take, one for each branch of the first union. */
  alternatives(schemas: JsonSpan[]): Shape[] {
    const [picker] = this.shape(schemas).pickers;
    return (picker?.labels ?? ['']).map((_, index) => this.shape(schemas, undefined, [index]));
  }
}

/** A schema for values that are always text: a prompt's arguments, or a template's variables. */
export function textSchema(fields: { name: string; required?: boolean; description?: string }[]): JsonSpan {
  const properties = fields.map(
    ({ name, description }) => `${JSON.stringify(name)}:${JSON.stringify({ type: 'string', description })}`,
  );
  const required = JSON.stringify(fields.filter((field) => field.required).map(({ name }) => name));
  return JsonSpan.of(`{"type":"object","properties":{${properties.join(',')}},"required":${required}}`);
}
