import { Background } from '../electron/engine/background.ts';
import { CatalogRefresher } from '../electron/engine/client/catalog-refresher.ts';
import type { Connection } from '../electron/engine/client/connection.ts';
import { declaredLists, fetchList } from '../electron/engine/client/lists.ts';
import { UsageError } from '../electron/engine/failure.ts';
import { declined, Prober } from '../electron/engine/probe/prober.ts';
import { readCalls, writeCall } from '../electron/engine/servers/calls-file.ts';
import { PROBE_DEFAULTS, type ProbeStatus } from '../shared/api/probe.ts';
import { plural } from '../shared/format.ts';
import { nameOfCall } from '../shared/probe/report.ts';
import type { Era } from '../shared/protocol/revisions.ts';
import type { ServerSettings } from '../shared/servers/settings.ts';
import type { FindingFlags } from './findings.ts';
import { type ExitCode, status, warn } from './output.ts';
import { printProbe } from './probe-report.ts';
import { type Launcher, type SessionFlags, withTarget } from './session.ts';

export interface ProbeFlags extends SessionFlags, FindingFlags {
  tool?: string[];
  seed?: number;
  maxCalls: number;
  maxTime: number;
  save?: string;
}

const PROGRESS_PAUSE_MS = process.stderr.isTTY ? 200 : 2000;

/** Each connection lists the tools, and lists them again when they change, since one may no longer be read-only. */
function connectorOf({ connect, ask }: Launcher, flags: ProbeFlags): () => Promise<Connection> {
  let knownEra: Era | undefined;
  return async () => {
    let listed: Connection | undefined;
    let refresher: CatalogRefresher | undefined;
    const connection = await connect({
      ...(knownEra && { knownEra }),
      ask: async (question, signal) => {
        const isAnswered = question.kind === 'elicitation' ? flags.elicit : flags.sample;
        return (isAnswered ? undefined : declined(question)) ?? ask(question, signal);
      },
      onNotification: ({ method }) => {
        if (listed && method === 'notifications/tools/list_changed')
          (refresher ??= new CatalogRefresher(listed, ['tools'])).notice(method);
      },
    });
    knownEra = connection.agreement.era;
    const { failure } = await fetchList(connection, 'tools');
    if (failure && (failure.stage !== 'list' || declaredLists(connection.agreement).includes('tools'))) throw failure;
    return (listed = connection);
  };
}

function save(file: string, { findings }: ProbeStatus): void {
  for (const finding of findings) writeCall(file, nameOfCall(finding), finding);
  if (findings.length > 0) warn(`Saved ${plural(findings.length, 'call')} in ${file}.`);
}

export function probe(flags: ProbeFlags, words: string[]): Promise<ExitCode> {
  const [unreadable] = flags.save === undefined ? [] : readCalls(flags.save).problems;
  if (unreadable) throw new UsageError(unreadable);
  const { tool: tools, seed, maxCalls: calls, maxTime: seconds, timeout = PROBE_DEFAULTS.timeout } = flags;
  let settings: ServerSettings;
  const run = async (launcher: Launcher, interrupted: AbortSignal): Promise<ExitCode> => {
    const restart = connectorOf(launcher, flags);
    const host = {
      background: new Background({ changed: () => {} }),
      masker: launcher.recorder.masker,
      restart,
      progressed: () => {},
    };
    const prober = new Prober(await restart(), { tools, allowed: tools ?? [], seed, calls, seconds, timeout }, host);
    interrupted.addEventListener('abort', () => prober.stop());
    status(`Probing ${plural(prober.status.tools.length, 'tool')} with --seed ${prober.status.seed}`);
    let shown = '';
    const timer = setInterval(() => {
      const now = prober.current;
      const line = `${Math.floor(now.progress * 100)}%: ${plural(now.calls, 'call')}, ${plural(now.findings.length, 'finding')}. ${now.activity}`;
      // The percentage also grows with the clock, which is no news in a log.
      const news = process.stderr.isTTY ? line : `${now.calls} ${now.activity}`;
      if (news !== shown) status(line);
      shown = news;
    }, PROGRESS_PAUSE_MS);
    await prober.run().finally(() => clearInterval(timer));
    status();
    const code = printProbe(prober.status, settings, flags);
    if (flags.save !== undefined) save(flags.save, prober.status);
    if (prober.error) throw prober.error;
    return code;
  };
  return withTarget(flags, words, { run, onTarget: (resolved) => (settings = resolved.settings) });
}
