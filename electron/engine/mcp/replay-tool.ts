/** Sending a capture's requests to a server, and telling what changed. */
import * as z from 'zod';
import { formatCount, oneLine } from '../../../shared/format.ts';
import { labelOf } from '../../../shared/replay/changes.ts';
import { ignoreProblem } from '../../../shared/replay/ignore.ts';
import { describeTotals, type ReportedStep, totalsOf } from '../../../shared/replay/report.ts';
import { CaptureReader } from '../capture/reader.ts';
import { UsageError } from '../failure.ts';
import { Comparison } from '../replay/comparison.ts';
import { replayLocally } from '../replay/local-replay.ts';
import { reported } from '../replay/reported.ts';
import { Script } from '../replay/script.ts';
import { itemsOf, pageOfItems } from './pages.ts';
import type { ReachedServer } from './reached-server.ts';
import type { Run } from './run.ts';
import { captureArgument, cursorArgument, type Errand, serverArgument, type Tool, tool } from './tool.ts';

interface Report {
  heading: string[];
  differences: string[];
  isError: boolean;
}

function differencesOf(step: ReportedStep, { outcomes, steps, before, after }: Comparison): string[] {
  if (step.verdict === 'same') return [];
  const frames = [
    ['recorded', before, steps[step.index]],
    ['new', after, outcomes.get(step.index)?.after],
  ] as const;
  const places = frames.flatMap(([side, script, one]) =>
    one ? `${side} frame ${script.reader.timeline.rows.last.get(one.rows[0]!)}` : [],
  );
  return [
    `${step.verdict}: ${oneLine(labelOf(step), 200)} (${places.join(', ')}) ${oneLine(step.reason ?? '', 500)}`.trim(),
    ...step.changes
      .filter(({ aside }) => !aside)
      .map((change) =>
        [
          `  ${oneLine(change.pointer || '/', 200)}`,
          change.before && `- ${change.before}`,
          change.after && `+ ${change.after}`,
        ]
          .filter(Boolean)
          .join('\n    '),
      ),
  ];
}

async function replay(
  server: ReachedServer,
  recorded: CaptureReader,
  filter: string,
  ignore: string[],
  errand: Errand,
): Promise<Report> {
  const { signal, front } = errand;
  let fresh: CaptureReader | undefined;
  const comparison = new Comparison(new Script(() => recorded), new Script(() => fresh!));
  const plan = comparison.plan({ filter, without: [] });
  if (plan.length === 0)
    throw new UsageError(
      comparison.steps.length > 0
        ? 'No request matches the filter. Try it with query_capture.'
        : 'That capture has no request to replay. Choose another with list_captures.',
    );
  const send = async (run: Run): Promise<Report> => {
    fresh = new CaptureReader(run.file.path);
    const failure = await replayLocally(comparison, plan, 'full', {
      signal,
      recorder: run.recorder,
      connect: (options) => run.connect(options),
      unmask: (json) => run.unmask(json),
      mayWrite: () => front.allowWrites,
      progress: (done, total) => errand.progress(`Replayed ${formatCount(done)} of ${formatCount(total)}`),
    });
    signal.throwIfAborted();
    for (const outcome of comparison.outcomes.values()) outcome.reason &&= run.masker.text(outcome.reason);
    const steps = reported(comparison, ignore);
    const totals = totalsOf(steps);
    const heading = [
      `${describeTotals(totals)}. The new run is capture ${run.capture}`,
      totals.skipped > 0 && !front.allowWrites
        ? 'Tools that are not read-only are skipped. Use call_server for them, or ask the user for --allow-writes.'
        : '',
      failure ? run.explain(failure) : '',
    ];
    return { heading, differences: steps.flatMap((step) => differencesOf(step, comparison)), isError: !!failure };
  };
  return server.alone(signal, send).finally(() => fresh?.file.close());
}

export function replayCapture(allowWrites: boolean): Tool {
  /** For the later pages, which must not send anything again. */
  const latest = new WeakMap<ReachedServer, Report & { capture: string }>();
  const writes = allowWrites
    ? 'The user allows every recorded call to be made again, so it may change or delete data.'
    : 'Only tools that the server marks read-only are called.';
  return tool(
    'replay_capture',
    {
      title: 'Replay a capture',
      description: `Restart a server, send it the requests of a capture, and list how the replies differ from the recorded ones. Use it to see what a change to the code did. Timestamps and fresh ids are set aside. ${writes}`,
      input: {
        capture: captureArgument,
        server: serverArgument,
        filter: z.string().optional().describe('Only the requests that match, as in query_capture.'),
        ignore: z
          .array(z.string())
          .optional()
          .describe('Parts of results not to compare, such as /structuredContent/updated or TOOL:/content/*/text.'),
        cursor: cursorArgument.describe('From the previous page, to get the next. Nothing is sent again.'),
      },
      annotations: { readOnlyHint: false, destructiveHint: allowWrites, openWorldHint: true },
    },
    async ({ capture, server: name, filter = '', ignore = [], cursor }, errand) => {
      const problem = ignore.map(ignoreProblem).find(Boolean);
      if (problem) throw new UsageError(problem);
      const { file, server: owner } = errand.shelf.get(capture);
      const server = (!name && owner) || errand.reach.get(name);
      const report = cursor
        ? latest.get(server)
        : {
            capture,
            ...(await errand.captures.read(file, errand.signal, ({ reader }) =>
              replay(server, reader, filter, ignore, errand),
            )),
          };
      if (report?.capture !== capture)
        throw new UsageError(
          "A cursor pages the server's latest replay, which is not of that capture. Leave it out to replay.",
        );
      latest.set(server, report);
      return {
        text: pageOfItems(report.heading, itemsOf('Differences', report.differences), cursor),
        isError: report.isError,
      };
    },
  );
}
