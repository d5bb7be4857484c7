/** The HTTP headers that repeat parts of a modern request's body. */
import { binaryOf } from '../bytes.ts';
import type { JsonSpan } from '../json/span.ts';
import { asObject, isObject } from '../json/value.ts';
import { MAX_NESTING } from '../limits.ts';
import { type Header, HEADER_NAME } from '../servers/settings.ts';
import { META } from './revisions.ts';

const MARK = 'x-mcp-header';

const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);

export function encodeHeaderValue(text: string): string {
  const isPlain = /^[\t -~]*$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${btoa(binaryOf(new TextEncoder().encode(text)))}?=`;
}

function paramHeaders(schema: JsonSpan | undefined, values: JsonSpan | undefined): Header[] {
  return (schema?.get('properties')?.members ?? []).flatMap((property): Header[] => {
    const value = values?.get(property.key!);
    if (!value || value.type === 'null') return [];
    if (value.isContainer) return paramHeaders(property, value);
    const name = property.get(MARK)?.string;
    return name && HEADER_NAME.test(name) ? [[`Mcp-Param-${name}`, encodeHeaderValue(value.string ?? value.raw)]] : [];
  });
}

/** None for a message of the legacy era. */
export function mirroredHeaders(message: JsonSpan, inputSchemaOf: (tool: string) => JsonSpan | undefined): Header[] {
  const params = message.get('params');
  const version = params?.get('_meta')?.get(META.protocolVersion)?.string;
  const method = message.get('method')?.string;
  if (version === undefined || method === undefined) return [];
  const headers: Header[] = [
    ['MCP-Protocol-Version', encodeHeaderValue(version)],
    ['Mcp-Method', encodeHeaderValue(method)],
  ];
  const name = NAME_FIELDS.has(method) ? params!.get(NAME_FIELDS.get(method)!)?.string : undefined;
  if (name === undefined) return headers;
  return [
    ...headers,
    ['Mcp-Name', encodeHeaderValue(name)],
    ...(method === 'tools/call' ? paramHeaders(inputSchemaOf(name), params!.get('arguments')) : []),
  ];
}

/** Why a modern HTTP host would drop a tool over its `x-mcp-header` marks. */
export function headerMarkProblems(inputSchema: unknown): string[] {
  const problems: string[] = [];
  const names = new Set<string>();
  const visit = (schema: unknown, path: string, isReachable: boolean, depth: number): void => {
    if (typeof schema !== 'object' || schema === null || depth > MAX_NESTING) return;
    const { [MARK]: name, type } = asObject(schema);
    if (name !== undefined) {
      const types = [type].flat().filter((one) => one !== 'null');
      const where = `${path}/${MARK}`;
      if (typeof name !== 'string' || !HEADER_NAME.test(name)) problems.push(`${where} must be a header name.`);
      else if (names.size === names.add(name.toLowerCase()).size) problems.push(`${where} repeats ${name}.`);
      if (!isReachable) problems.push(`${where} may only be reached through "properties".`);
      else if (types.length !== 1 || !['string', 'integer', 'boolean'].includes(types[0] as string))
        problems.push(`${where} needs a string, an integer or a boolean.`);
    }
    for (const [key, value] of Object.entries(schema)) {
      if (key === 'properties' && isObject(value)) {
        for (const property in value) visit(value[property], `${path}/properties/${property}`, isReachable, depth + 1);
      } else if (typeof value === 'object' && !['default', 'const', 'enum', 'examples'].includes(key))
        visit(value, `${path}/${key}`, false, depth + 1);
    }
  };
  visit(inputSchema, '/inputSchema', true, 0);
  return problems;
}
