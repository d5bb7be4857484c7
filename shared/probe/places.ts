/** Every place in a tool's arguments that its schema describes, and how to put a value there. */
import { childPointer } from '../json/pointer.ts';
import { JsonSpan } from '../json/span.ts';
import { membersOf, objectOf, withMember } from '../json/write.ts';
import { exampleOf } from '../schema/example.ts';
import { FormModel } from '../schema/model.ts';
import type { Shape } from '../schema/shape.ts';
import { defuserOf } from './harmless.ts';
import { leastWaits } from './waits.ts';

export interface Place {
  pointer: string;
  depth: number;
  /** The name of the nearest member. */
  name: string;
  shape: Shape;
  /** An ordinary value, as JSON text. */
  plain: string;
  /** It is one branch of a union, so a value that is there already may be of another. */
  isBranch: boolean;
  parent?: Place;
  key?: string | number;
}

const MAX_PLACES = 200;
const MAX_DEPTH = 6;
const MAX_BRANCHES = 12;

function childrenOf({ control, properties, isMap, others, prefix, rest }: Shape): [string | number, JsonSpan[]][] {
  if (control === 'array') return [...[...prefix, ...(rest ? [rest] : [])].entries()];
  return control === 'object' ? [...properties, ...(isMap ? [['key', others!] as [string, JsonSpan[]]] : [])] : [];
}

const timesAbove = (shape: Shape, place: Place | undefined): number =>
  place ? Number(place.shape.id === shape.id) + timesAbove(shape, place.parent) : 0;

/** Outer places come first. A schema that holds itself is entered twice. */
export function placesOf(schema: JsonSpan): Place[] {
  const model = new FormModel(schema, true);
  const defuse = defuserOf(schema);
  const places: Place[] = [];
  const add = (schemas: JsonSpan[], parent?: Place, key?: string | number): void => {
    const shapes = model.alternatives(schemas).slice(0, MAX_BRANCHES);
    const isBranch = shapes.length > 1;
    const name = typeof key === 'string' ? key : (parent?.name ?? '');
    for (const shape of shapes) {
      if (places.length >= MAX_PLACES) return;
      // A default of [] has no item to make longer lists of.
      const example = defuse(
        exampleOf(model, schemas, isBranch || shape.defaultJson === '[]' ? shape : undefined),
        name,
      );
      const pointer = parent ? childPointer(parent.pointer, key!) : '';
      const plain = parent ? example : plainArguments(example, shape, schema);
      places.push({ pointer, depth: parent ? parent.depth + 1 : 0, name, shape, plain, isBranch, parent, key });
    }
  };
  add(model.root);
  for (const place of places)
    if (place.depth < MAX_DEPTH && timesAbove(place.shape, place.parent) < 2)
      for (const [key, schemas] of childrenOf(place.shape)) if (places.length < MAX_PLACES) add(schemas, place, key);
  return places;
}

/** Only what is required, so that each optional argument is tried on its own, and no wait that could be shorter. */
function plainArguments(example: string, { required }: Shape, schema: JsonSpan): string {
  const members = required.size > 0 ? membersOf(example) : [];
  return objectOf(leastWaits(schema).reduce((all, [name, least]) => withMember(all, name, least), members));
}

function withChild(container: JsonSpan, key: string | number, json: string | undefined): string {
  if (typeof key === 'number') {
    const items = container.items.map(({ raw }) => raw);
    return `[${items.toSpliced(key, 1, ...(json === undefined ? [] : [json])).join(',')}]`;
  }
  const members = membersOf(container.raw);
  return objectOf(json === undefined ? members.filter(([name]) => name !== key) : withMember(members, key, json));
}

/** What holds the place's children in these arguments, or else a plain value that can. */
function containerAt(args: string, place: Place): JsonSpan {
  const { parent, key, isBranch, plain, shape } = place;
  const above = parent && containerAt(args, parent);
  const found = above ? (typeof key === 'number' ? above.items[key] : above.get(key!)) : JsonSpan.of(args);
  return !isBranch && found?.type === shape.control ? found : JsonSpan.of(plain);
}

/** Without `json`, the place is left empty. */
export function withValue(args: string, { parent, key }: Place, json: string | undefined): string {
  return parent ? withValue(args, parent, withChild(containerAt(args, parent), key!, json)) : json!;
}
