/** The rules of the Check tab, over a running server or a capture. */
import * as z from 'zod';
import { clip, formatCount, oneLine, plural } from '../../../shared/format.ts';
import { type Finding, groupsOf, rankOf } from '../../../shared/rules/findings.ts';
import { totalsOf } from '../../../shared/rules/reports.ts';
import { LEVELS } from '../../../shared/rules/rule.ts';
import { TARGET_IDS } from '../../../shared/targets/ids.ts';
import { UsageError } from '../failure.ts';
import { pageOfItems } from './pages.ts';
import type { ReachedServer } from './reached-server.ts';
import type { Run } from './run.ts';
import { cursorArgument, type Errand, READS, serverArgument, tool } from './tool.ts';

const OVER = 'That run is over. If the code has changed since, call restart_server first.';

function findingText({ severity, rule, message, fix, count, entry, targets, ...found }: Finding): string {
  const facts = [
    found.tool && `tool ${oneLine(found.tool, 200)}`,
    found.pointer && `at ${oneLine(found.pointer, 200)}`,
    entry !== undefined && `frame ${entry}`,
    count > 1 && `${formatCount(count)} times`,
    targets && `for ${targets.join(' ')}`,
  ];
  return `${[`${severity} ${rule}`, ...facts].filter(Boolean).join(', ')}\n    ${oneLine(message, 700)}\n    Fix: ${clip(fix, 600)}`;
}

/** A run that failed is not started again: its findings are the ones that are wanted. */
async function latestCapture(server: ReachedServer, signal: AbortSignal): Promise<string> {
  if (!server.run?.ending)
    await server
      .use(signal, async () => {})
      .catch((error: unknown) => (server.run ? undefined : Promise.reject(error)));
  return server.run!.capture;
}

/** A server can connect and still be broken for a host, as when it logs to stdout. */
export async function errorLines(
  server: ReachedServer,
  { file }: Run,
  { captures, signal }: Errand,
): Promise<string[]> {
  if (file.problem) return [];
  const fired = await captures.read(file.path, signal, (open) => open.fired(signal));
  const errors = groupsOf(fired, { silenced: server.resolved.silenced }).flatMap(({ severity, findings }) =>
    severity === 'error' ? findings : [],
  );
  return errors
    .slice(0, 1)
    .map(
      ({ message }) =>
        `read_findings has ${plural(errors.length, 'error')} to fix. The first: ${oneLine(message, 300)}`,
    );
}

export const readFindings = tool(
  'read_findings',
  {
    title: 'Read findings',
    description:
      "Check a server's latest run, or a capture, against the MCP specification and the limits of model APIs and hosts. Returns what is wrong, worst first, each with a fix. It covers the launch, the catalog and the calls made so far, and calls no tool. Starts the server if it has not run yet.",
    input: {
      server: serverArgument,
      capture: z.string().optional().describe('A capture to check, in place of a server.'),
      targets: z
        .array(z.enum(TARGET_IDS))
        .optional()
        .describe('Only these APIs and hosts, whose rejections are then errors. The default is all, as warnings.'),
      severity: z.enum(LEVELS).optional().describe('The least severity to list. The default is note.'),
      cursor: cursorArgument,
    },
    annotations: READS,
  },
  async ({ server, capture, targets, severity = 'note', cursor }, { reach, shelf, captures, signal }) => {
    if (server && capture) throw new UsageError('Pass server or capture, and not both.');
    const { name, file, server: owner } = shelf.get(capture || (await latestCapture(reach.get(server), signal)));
    const fired = await captures.read(file, signal, (open) => open.fired(signal));
    const groups = groupsOf(fired, {
      targets: targets?.length ? targets : undefined,
      silenced: owner?.resolved.silenced,
    });
    const findings = groups.flatMap((group) => (rankOf(group.severity) <= rankOf(severity) ? group.findings : []));
    const at = (index: number): string => findingText(findings[index]!);
    return pageOfItems(
      [`${totalsOf(groups)}. Capture ${name}`, !capture && owner?.run?.ending ? OVER : ''],
      { nouns: 'Findings', total: findings.length, at },
      cursor,
    );
  },
);
