/** The lists that a server offers. Every entry is kept, however wrong; its problems go beside it. */
import { appUriOf } from '../apps/extension.ts';
import { asArray, asObject, asString, isObject, type JsonObject } from '../json/value.ts';
import { headerMarkProblems } from './mirrored-headers.ts';
import { METHOD_NOT_FOUND } from './revisions.ts';

export const LISTS = {
  tools: { method: 'tools/list', capability: 'tools', noun: 'tool' },
  resources: { method: 'resources/list', capability: 'resources', noun: 'resource' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources', noun: 'template' },
  prompts: { method: 'prompts/list', capability: 'prompts', noun: 'prompt' },
} as const;

export type ListName = keyof typeof LISTS;
export const LIST_NAMES = Object.keys(LISTS) as ListName[];

const LISTS_BY_METHOD = new Map<string | undefined, ListName>(LIST_NAMES.map((name) => [LISTS[name].method, name]));

export function listOfMethod(method: string | undefined): ListName | undefined {
  return LISTS_BY_METHOD.get(method);
}

/** Many servers with resources have no templates, and say so by not knowing the method. */
export function isOptionalList(method: string, error: JsonObject): boolean {
  return method === LISTS.resourceTemplates.method && error.code === METHOD_NOT_FOUND;
}

export interface CatalogItem {
  /** Undefined when the entry has no usable name. */
  name?: string;
  title?: string;
  description?: string;
  /** What the entry says of itself: read-only, destructive, a URI. */
  hint?: string;
  /** Only an inline image: a remote one would be a request that the user did not ask for. */
  icon?: string;
  /** The resource of a tool's MCP App. */
  app?: string;
  problems: string[];
}

function schemaProblems(schema: unknown, path: string, needsObjectType: boolean): string[] {
  if (!isObject(schema)) return [`${path} must be a JSON Schema object.`];
  const problems: string[] = [];
  if (needsObjectType && schema.type !== 'object') problems.push(`${path}/type must be "object".`);
  const { properties, required } = schema;
  if (properties !== undefined && !isObject(properties)) problems.push(`${path}/properties must be an object.`);
  for (const [key, property] of Object.entries(asObject(properties))) {
    if (!isObject(property) && typeof property !== 'boolean')
      problems.push(`${path}/properties/${key} must be a schema.`);
  }
  if (required !== undefined && !(Array.isArray(required) && required.every((key) => typeof key === 'string'))) {
    problems.push(`${path}/required must be a list of names.`);
  }
  return problems;
}

export function problemsOf(list: ListName, entry: unknown): string[] {
  if (!isObject(entry)) return ['The entry must be an object.'];
  const problems: string[] = [];
  const address = list === 'resources' ? ['uri'] : list === 'resourceTemplates' ? ['uriTemplate'] : [];
  for (const key of ['name', ...address])
    if (typeof entry[key] !== 'string') problems.push(`/${key} must be a string.`);
  for (const key of ['title', 'description']) {
    if (key in entry && typeof entry[key] !== 'string') problems.push(`/${key} must be a string or left out.`);
  }
  if ('annotations' in entry && !isObject(entry.annotations)) problems.push('/annotations must be an object.');
  if (list === 'tools') {
    problems.push(...schemaProblems(entry.inputSchema, '/inputSchema', true));
    problems.push(...headerMarkProblems(entry.inputSchema));
    if ('outputSchema' in entry) problems.push(...schemaProblems(entry.outputSchema, '/outputSchema', false));
  }
  return problems;
}

function hintOf(entry: JsonObject): string | undefined {
  const { readOnlyHint, destructiveHint } = asObject(entry.annotations);
  if (readOnlyHint === true) return 'read-only';
  if (destructiveHint === true) return 'destructive';
  return asString(entry.uri) ?? asString(entry.uriTemplate);
}

const MAX_ICON_LENGTH = 100_000;

export function iconOf(entry: JsonObject): string | undefined {
  const sources = asArray(entry.icons).map((icon) => asString(asObject(icon).src) ?? '');
  return sources.find(
    (source) => source.length < MAX_ICON_LENGTH && /^data:image\/(?:png|jpeg|gif|webp|svg\+xml)[;,]/.test(source),
  );
}

export function describeItem(list: ListName, entry: unknown): CatalogItem {
  const fields = asObject(entry);
  return {
    name: asString(fields.name),
    title: asString(fields.title),
    description: asString(fields.description),
    hint: hintOf(fields),
    icon: iconOf(fields),
    app: list === 'tools' ? appUriOf(fields) : undefined,
    problems: problemsOf(list, entry),
  };
}

/** Tools and prompts are called by name, so a second of the same name can never be reached. */
export function markRepeatedNames<Item extends CatalogItem>(list: ListName, items: Item[]): Item[] {
  const seen = new Set<string | undefined>();
  for (const { name, problems } of list === 'tools' || list === 'prompts' ? items : []) {
    if (seen.size === seen.add(name).size && name !== undefined)
      problems.push('/name is already taken by an earlier entry.');
  }
  return items;
}
