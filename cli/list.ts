import { entryLines, identityLines } from '../electron/engine/client/catalog-lines.ts';
import type { Connection } from '../electron/engine/client/connection.ts';
import type { Agreement } from '../electron/engine/client/handshake.ts';
import { declaredLists, fetchList } from '../electron/engine/client/lists.ts';
import type { Reply } from '../electron/engine/client/peer.ts';
import { UsageError } from '../electron/engine/failure.ts';
import { formatCount } from '../shared/format.ts';
import type { JsonSpan } from '../shared/json/span.ts';
import { asArray } from '../shared/json/value.ts';
import { objectOf } from '../shared/json/write.ts';
import { missingModernFields } from '../shared/protocol/calls.ts';
import {
  type CatalogItem,
  describeItem,
  LIST_NAMES,
  type ListName,
  LISTS,
  markRepeatedNames,
} from '../shared/protocol/catalog.ts';
import type { Identity } from '../shared/protocol/identity.ts';
import { EXIT, type ExitCode, print, printJson, warn } from './output.ts';
import { type SessionFlags, withServer } from './session.ts';

/** What each list's entries say, and its pages as they were written. */
type Catalog = Record<ListName, { items: CatalogItem[]; pages: JsonSpan[] }>;

const NOTHING = { items: [], pages: [] };

const HEADINGS: Record<ListName, string> = {
  tools: 'Tools',
  resources: 'Resources',
  resourceTemplates: 'Resource templates',
  prompts: 'Prompts',
};

const joined = (pages: JsonSpan[]): string =>
  `[${pages
    .map(({ raw }) => raw.slice(1, -1).trim())
    .filter(Boolean)
    .join(',')}]`;

function asJson(identity: Identity, catalog: Catalog): string {
  return objectOf([
    ['protocolVersion', JSON.stringify(identity.protocolVersion ?? null)],
    ['serverInfo', identity.serverInfo ?? 'null'],
    ['capabilities', identity.capabilities ?? 'null'],
    ['instructions', JSON.stringify(identity.instructions ?? null)],
    ...LIST_NAMES.map((name) => [name, joined(catalog[name].pages)] as const),
  ]);
}

function asText(agreement: Agreement, catalog: Catalog): string {
  const { identity } = agreement;
  const lines = identityLines(agreement);
  if (identity.instructions) lines.push('', 'Instructions', identity.instructions.trim().replace(/^(?=.)/gm, '  '));
  for (const name of LIST_NAMES.filter((one) => catalog[one].items.length > 0)) {
    const { items, pages } = catalog[name];
    const written = pages.flatMap((page) => page.items);
    lines.push('', `${HEADINGS[name]} (${formatCount(items.length)})`);
    for (const [index, item] of items.entries())
      lines.push(...entryLines(name, item, written[index]!).map((line) => `  ${line}`));
  }
  return lines.join('\n');
}

function warnOfMissingFields(method: string, reply: Reply): void {
  const missing = reply.failed ? [] : missingModernFields(method, reply.body);
  if (missing.length > 0) warn(`The result of ${method} lacks ${missing.join(', ')}, which 2026-07-28 requires.`);
}

export async function list(flags: SessionFlags, words: string[], extra: string[]): Promise<ExitCode> {
  if (extra.length > 0) throw new UsageError(`Put -- before the server's command: tapline list -- ${extra[0]} …`);
  const run = async (connection: Connection): Promise<ExitCode> => {
    const { agreement } = connection;
    const catalog: Catalog = { tools: NOTHING, resources: NOTHING, resourceTemplates: NOTHING, prompts: NOTHING };
    const problems: string[] = [];
    const listings = await Promise.all(
      declaredLists(agreement).map(async (name) => ({ name, ...(await fetchList(connection, name)) })),
    );
    for (const { name, pages, failure } of listings) {
      const values = pages.map((page) => page.value().get(name));
      if (values.some((value) => value?.type !== 'array'))
        problems.push(`The result of listing ${name} has no "${name}" list.`);
      const items = markRepeatedNames(
        name,
        pages.flatMap(({ body }) => asArray(body[name])).map((entry) => describeItem(name, entry)),
      );
      catalog[name] = { items, pages: values.flatMap((value) => (value?.type === 'array' ? [value] : [])) };
      items.forEach((item, index) =>
        problems.push(
          ...item.problems.map((problem) => `${name}[${index}] ${item.name ?? ''} is not valid: ${problem}`),
        ),
      );
      if (pages[0] && agreement.era === 'modern') warnOfMissingFields(LISTS[name].method, pages[0]);
      if (failure?.stage === 'list') problems.push(failure.message);
    }
    // Lists that did arrive are printed even so, unless the server gave nothing at all.
    const fatal = listings.find(({ failure }) => failure && failure.stage !== 'list')?.failure;
    if (fatal && listings.every(({ pages }) => pages.length === 0)) throw fatal;
    if (flags.json) printJson(asJson(agreement.identity, catalog));
    else print(asText(agreement, catalog));
    for (const problem of problems) warn(problem);
    if (fatal) throw fatal;
    return problems.length > 0 ? EXIT.found : EXIT.fine;
  };
  return withServer(flags, words, { run });
}
