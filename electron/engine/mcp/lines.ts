/** Rows and catalog entries as text, for an agent and for the terminal alike. */
import type { Row } from '../../../shared/capture/view.ts';
import { formatBytes, formatClock, formatDuration, oneLine } from '../../../shared/format.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { asObject, asString, tryParse } from '../../../shared/json/value.ts';
import type { CatalogItem, ListName } from '../../../shared/protocol/catalog.ts';
import { fieldsOf } from '../../../shared/schema/fields.ts';
import type { Agreement } from '../client/handshake.ts';

/** Padded to line up in columns. */
export function cellsOf(row: Row): string[] {
  const arrow = row.kind === 'event' || row.kind === 'stderr' ? '·' : row.from === 'client' ? '→' : '←';
  const status =
    row.status === 'waiting'
      ? 'no reply'
      : [row.httpStatus! >= 300 || row.kind === 'http' ? row.httpStatus : '', row.status, row.problem]
          .filter(Boolean)
          .join(', ');
  return [
    formatClock(row.t).padStart(9),
    arrow,
    `${row.nested ? '└ ' : ''}${row.label}`.padEnd(26),
    status.padEnd(10),
    (row.kind === 'event' ? '' : formatBytes(row.size)).padStart(7),
    (row.duration === undefined ? '' : formatDuration(row.duration)).padStart(8),
    ` ${row.text} ${row.hint}${row.note ? ` # ${oneLine(row.note, 240)}` : ''}`.replace(/^ +/, ' '),
  ];
}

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

function signatureOf(tool: JsonSpan): string {
  const fields = fieldsOf(tool.get('inputSchema'));
  return `(${fields.map(({ name, required, types, nullable }) => `${name}${required ? '' : '?'}${types.length > 0 ? `: ${types.join('|')}${nullable ? '|null' : ''}` : ''}`).join(', ')})`;
}

export function entryLines(list: ListName, { name, hint, description }: CatalogItem, written: JsonSpan): string[] {
  return [
    oneLine(`${name ?? '(no name)'}${list === 'tools' ? signatureOf(written) : ''}${hint ? `  [${hint}]` : ''}`, 998),
    ...(description ? [`    ${oneLine(description.trim(), 160)}`] : []),
  ];
}
