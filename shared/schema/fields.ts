/** Reads a tool's input schema as a list of fields. What is not a plain value is a JSON field. */
import { percentDecode } from '../format.ts';
import type { JsonSpan } from '../json/span.ts';
import { compact } from '../json/write.ts';

export type Control = 'string' | 'number' | 'integer' | 'boolean' | 'enum' | 'multi' | 'json';

export interface Option {
  /** Exactly as the schema wrote it, so that the choice keeps its type. */
  json: string;
  label: string;
}

export interface Field {
  name: string;
  control: Control;
  /** The JSON types that the schema allows, null aside. Empty when it does not say. */
  types: string[];
  required: boolean;
  nullable: boolean;
  options: Option[];
  description?: string;
  format?: string;
  defaultJson?: string;
  /** Bounds by keyword, as written. */
  limits: Partial<Record<(typeof LIMITS)[number], string>>;
}

const LIMITS = ['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum', 'minLength', 'maxLength'] as const;
/** References may form a cycle, and unions may multiply; a field reads at most this many schemas. */
const MAX_SCHEMAS_READ = 2000;
const MAX_UNION_DEPTH = 8;

type Keywords = Map<string, JsonSpan>;

class SchemaReader {
  private readonly keywordsByStart = new Map<number, Keywords>();
  private budget = MAX_SCHEMAS_READ;

  constructor(private readonly root: JsonSpan) {}

  /** The top-level properties, those of `allOf` parts and union branches included. */
  fields(): Field[] {
    const root = this.resolve(this.root);
    const partsUnder = (...keywords: string[]): Keywords[] =>
      keywords.flatMap((keyword) => root.get(keyword)?.items ?? []).map((part) => this.resolve(part));
    const always = [root, ...partsUnder('allOf')];
    const required = new Set(always.flatMap((part) => part.get('required')?.items ?? []).map((name) => name.string));
    const schemasByName = new Map<string, JsonSpan[]>();
    for (const part of [...always, ...partsUnder('oneOf', 'anyOf')]) {
      for (const property of part.get('properties')?.members ?? []) {
        const known = schemasByName.get(property.key!);
        if (!known) schemasByName.set(property.key!, [property]);
        else if (!root.get('properties')?.get(property.key!)) known.push(property);
      }
    }
    return Array.from(schemasByName, ([name, schemas]) => this.field(name, schemas, required.has(name)));
  }

  private field(name: string, schemas: JsonSpan[], required: boolean): Field {
    this.budget = MAX_SCHEMAS_READ;
    const outer = this.resolve(schemas[0]!);
    const all = schemas.flatMap((schema) => this.branchesOf(this.resolve(schema), 0));
    const branches = all.filter((branch) => !isNullOnly(branch));
    const keyword = (key: string): JsonSpan | undefined =>
      outer.get(key) ?? (branches.length === 1 ? branches[0]!.get(key) : undefined);

    const choices = branches.map(optionsOf);
    const options = choices.flat().filter((option) => option.json !== 'null');
    const isEnum = options.length > 0 && choices.every((choice) => choice.length > 0);
    const typed = branches.map(typesOf);
    const types = typed.some((list) => list.length === 0)
      ? []
      : [...new Set(typed.flat())].filter((type) => type !== 'null');
    const items = types.join() === 'array' ? keyword('items') : undefined;
    const itemChoices = items ? this.branchesOf(this.resolve(items), 0).map(optionsOf) : [[]];
    const isMulti = itemChoices.every((choice) => choice.length > 0);
    const defaultValue = keyword('default');
    return {
      name,
      control: isEnum ? 'enum' : isMulti ? 'multi' : controlOf(types),
      types,
      required,
      nullable: branches.length < all.length || typed.flat().includes('null') || choices.flat().length > options.length,
      options: isMulti ? itemChoices.flat() : options,
      description: keyword('description')?.string,
      format: keyword('format')?.string,
      defaultJson: defaultValue && compact(defaultValue.raw),
      limits: Object.fromEntries(
        LIMITS.filter((key) => keyword(key)?.type === 'number').map((key) => [key, keyword(key)!.raw]),
      ),
    };
  }

  private branchesOf(schema: Keywords, depth: number): Keywords[] {
    const union = (schema.get('anyOf') ?? schema.get('oneOf'))?.items ?? [];
    if (union.length === 0 || depth === MAX_UNION_DEPTH || this.budget <= 0) return [schema];
    const inherited = [...schema].filter(([key]) => key === 'type' || key === 'enum');
    return union.flatMap((branch) => this.branchesOf(new Map([...inherited, ...this.resolve(branch)]), depth + 1));
  }

  /** The schema's keywords over those of what it refers to. */
  private resolve(schema: JsonSpan): Keywords {
    const merged: Keywords = new Map();
    const visited = new Set<number>();
    for (let next: JsonSpan | undefined = schema; next && !visited.has(next.start);) {
      this.budget--;
      visited.add(next.start);
      const own = this.keywordsOf(next);
      for (const [key, value] of own) if (!merged.has(key)) merged.set(key, value);
      const wrapped = own.get('allOf')?.items ?? [];
      next = this.follow(own.get('$ref')?.string) ?? (wrapped.length === 1 ? wrapped[0] : undefined);
    }
    return merged;
  }

  /** Only local references: a remote one is never fetched. */
  private follow(reference: string | undefined): JsonSpan | undefined {
    if (reference !== '#' && !reference?.startsWith('#/')) return undefined;
    const pointer = percentDecode(reference);
    let target: JsonSpan | undefined = this.root;
    for (const step of pointer.split('/').slice(1)) {
      const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
      target = target && (target.type === 'array' ? target.items[Number(key)] : this.keywordsOf(target).get(key));
    }
    return target;
  }

  private keywordsOf(schema: JsonSpan): Keywords {
    let keywords = this.keywordsByStart.get(schema.start);
    if (!keywords)
      this.keywordsByStart.set(
        schema.start,
        (keywords = new Map(schema.members.map((member) => [member.key!, member]))),
      );
    return keywords;
  }
}

function typesOf(schema: Keywords): string[] {
  const type = schema.get('type');
  if (type) return [type, ...type.items].flatMap((name) => name.string ?? []);
  return schema.has('properties') ? ['object'] : schema.has('items') ? ['array'] : [];
}

function isNullOnly(schema: Keywords): boolean {
  return typesOf(schema).join() === 'null' || schema.get('const')?.type === 'null';
}

function optionsOf(schema: Keywords): Option[] {
  const constant = schema.get('const');
  const titles = constant ? [schema.get('title')] : (schema.get('enumNames')?.items ?? []);
  return (constant ? [constant] : (schema.get('enum')?.items ?? [])).map((value, index) => {
    const json = compact(value.raw);
    const plain = value.string || json;
    const title = titles[index]?.string;
    return { json, label: title && title !== plain ? `${title} (${plain})` : plain };
  });
}

function controlOf(types: string[]): Control {
  const [type] = types;
  if (types.length === 2 && types.includes('number') && types.includes('integer')) return 'number';
  return types.length === 1 && (type === 'string' || type === 'number' || type === 'integer' || type === 'boolean')
    ? type
    : 'json';
}

export function fieldsOf(schema: JsonSpan | undefined): Field[] {
  return schema ? new SchemaReader(schema).fields() : [];
}

/** A field for a value that is always text: a prompt's argument, or a template's variable. */
export function textField(name: string, required: boolean, description?: string): Field {
  return {
    name,
    control: 'string',
    types: ['string'],
    required,
    nullable: false,
    options: [],
    limits: {},
    description,
  };
}
