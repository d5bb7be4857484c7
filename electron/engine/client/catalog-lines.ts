/** A server's identity and catalog entries as text, for an agent and for the terminal alike. */
import { oneLine } from '../../../shared/format.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { asObject, asString, tryParse } from '../../../shared/json/value.ts';
import type { CatalogItem, ListName } from '../../../shared/protocol/catalog.ts';
import { type Field, fieldsOf } from '../../../shared/schema/fields.ts';
import type { Agreement } from './handshake.ts';

export function identityLines({ identity, capabilities }: Agreement): string[] {
  const info = asObject(tryParse(identity.serverInfo ?? ''));
  return [
    oneLine(`${asString(info.name) ?? 'Unnamed server'} ${asString(info.version) ?? ''}`.trim(), 200),
    oneLine(
      `Protocol ${identity.protocolVersion ?? 'not stated'} · capabilities: ${Object.keys(capabilities).join(', ') || 'none declared'}`,
      400,
    ),
  ];
}

function parameterOf({ name, required, types, nullable }: Field): string {
  const type = types.length > 0 ? `: ${types.join('|')}${nullable ? '|null' : ''}` : '';
  return `${name}${required ? '' : '?'}${type}`;
}

const signatureOf = (tool: JsonSpan): string => `(${fieldsOf(tool.get('inputSchema')).map(parameterOf).join(', ')})`;

export function entryLines(list: ListName, { name, hint, description }: CatalogItem, written: JsonSpan): string[] {
  return [
    oneLine(`${name ?? '(no name)'}${list === 'tools' ? signatureOf(written) : ''}${hint ? `  [${hint}]` : ''}`, 998),
    ...(description ? [`    ${oneLine(description.trim(), 160)}`] : []),
  ];
}
