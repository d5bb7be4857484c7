/** Seeing the servers, restarting one, and reading its catalog. */
import * as z from 'zod';
import { clip, oneLine, plural } from '../../../shared/format.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { describeItem, LIST_NAMES, type ListName, LISTS } from '../../../shared/protocol/catalog.ts';
import { joinCommandLine } from '../../../shared/servers/command-line.ts';
import { entryLines, identityLines } from '../client/catalog-lines.ts';
import { UsageError } from '../failure.ts';
import { errorLines } from './findings-tool.ts';
import { headingOf, itemsOf, pageOfItems, pageOfText } from './pages.ts';
import type { ReachedServer } from './reached-server.ts';
import { cursorArgument, READS, serverArgument, tool } from './tool.ts';

function serverLine({ name, target, run }: ReachedServer): string {
  const place =
    target.transport === 'http'
      ? target.url
      : `${joinCommandLine([target.command, ...target.args], process.platform === 'win32')} in ${target.cwd}`;
  const state = run ? `${run.ending ? `Stopped: ${run.ending}` : 'Running.'} Capture ${run.capture}` : 'Not started.';
  return `${name}: ${oneLine(place, 500)}\n    ${state}`;
}

export const listServers = tool(
  'list_servers',
  {
    title: 'List servers',
    description:
      'List the MCP servers that the user lets you debug, each with its command or URL, its state and its latest capture. Starts nothing.',
    input: { cursor: cursorArgument },
    annotations: READS,
  },
  async ({ cursor }, { reach }) =>
    pageOfItems([reach.howToWiden], itemsOf('Servers', reach.all.map(serverLine)), cursor),
);

export const restartServer = tool(
  'restart_server',
  {
    title: 'Restart a server',
    description:
      'Stop a server and start it again, in a new capture. Use it after each change to its code. Returns its identity, the size of its catalog and any error found so far, or else why it failed: the exit code, the end of its stderr and a fix. A server at a URL is only reconnected. Calls under way are cancelled.',
    input: { server: serverArgument },
    annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  },
  async ({ server }, errand) => {
    const reached = errand.reach.get(server);
    const run = await reached.restart(errand.signal);
    const { connection, lists, masker, capture } = run;
    const { agreement } = connection;
    const identity = masker.value(agreement.identity);
    const [name, protocol] = identityLines({
      ...agreement,
      identity,
      capabilities: masker.value(agreement.capabilities),
    });
    const listed = LIST_NAMES.filter((list) => lists.has(list));
    return headingOf([
      `Connected to ${name}. Capture ${capture}`,
      protocol!,
      listed.map((list) => plural(lists.get(list)!.entries.length, LISTS[list].noun)).join(', '),
      ...listed.map((list) => clip(lists.get(list)!.problem ?? '', 300)),
      ...(await errorLines(reached, run, errand)),
      identity.instructions ? `Its instructions: ${oneLine(identity.instructions, 500)}` : '',
    ]);
  },
);

function entryText(list: ListName, entry: JsonSpan): string {
  const item = describeItem(list, JSON.parse(entry.raw));
  const problems = item.problems.slice(0, 3).map((problem) => `    Not valid: ${oneLine(problem, 200)}`);
  return [...entryLines(list, item, entry), ...problems].join('\n');
}

export const listCatalog = tool(
  'list_catalog',
  {
    title: "List a server's catalog",
    description:
      "List a server's tools, resources, resource templates or prompts in brief, or give one entry's whole definition as the server wrote it. Starts the server if it is not running.",
    input: {
      server: serverArgument,
      list: z.enum(LIST_NAMES).optional().describe('Which list. The default is tools.'),
      search: z.string().optional().describe('Only entries with this text in their definition, in any case.'),
      name: z.string().optional().describe('The name or URI of the one entry to give whole.'),
      cursor: cursorArgument,
    },
    annotations: READS,
  },
  async ({ server, list = 'tools', search = '', name, cursor }, { reach, signal }) =>
    reach.get(server).use(signal, async (run, news) => {
      // Later pages come from the same listing as the first.
      const { entries, problem = '' } = (cursor && run.lists.get(list)) || (await run.list(list));
      const heading = [news, `From ${LISTS[list].method}. Capture ${run.capture}`, clip(problem, 500)];
      if (name) {
        const entry = entries.find((one) =>
          ['name', 'uri', 'uriTemplate'].some((key) => one.get(key)?.string === name),
        );
        if (entry) return pageOfText(heading, entry.raw, cursor);
        throw new UsageError(
          `No ${LISTS[list].noun} is named ${JSON.stringify(clip(name, 200))}. Leave name out to list them, or call restart_server if the code has changed. ${problem}`.trim(),
        );
      }
      const found = entries.filter(({ raw }) => raw.toLowerCase().includes(search.toLowerCase()));
      const at = (index: number): string => entryText(list, found[index]!);
      return pageOfItems(heading, { nouns: 'Entries', total: found.length, at }, cursor);
    }),
);
