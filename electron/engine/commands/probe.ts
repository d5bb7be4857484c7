import * as z from 'zod/mini';
import { MAX_PROBE_CALLS, MAX_SEED, type ProbeCommands } from '../../../shared/api/probe.ts';
import { abridged } from '../../../shared/probe/report.ts';
import { MAX_TIMEOUT_SECONDS } from '../../../shared/servers/settings.ts';
import type { WindowProbe } from '../probe/window-probe.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, text } from './handlers.ts';

const seconds = z.number().check(z.gt(0), z.lte(MAX_TIMEOUT_SECONDS));
const request = z.object({
  tools: z.optional(z.array(text)),
  allowed: z.array(text),
  seed: z.optional(index.check(z.lte(MAX_SEED))),
  calls: index.check(z.gte(1), z.lte(MAX_PROBE_CALLS)),
  seconds,
  timeout: seconds,
});

export function probeCommands(workspace: Workspace): Handlers<ProbeCommands> {
  /** The latest of each server. */
  const probes = new Map<string, WindowProbe>();
  const starting = new Set<string>();
  return {
    startProbe: [
      z.tuple([text, request]),
      async (id, asked) => {
        if (starting.has(id) || probes.get(id)?.prober.status.state === 'running')
          throw new Error('A probe of this server is running.');
        starting.add(id);
        try {
          const { startWindowProbe } = await import('../probe/window-probe.ts');
          probes.set(id, await startWindowProbe(workspace.servers.get(id), asked, workspace));
        } finally {
          starting.delete(id);
          workspace.progressed('probe');
        }
      },
    ],
    stopProbe: [z.tuple([text]), (id) => probes.get(id)?.prober.stop()],
    probeStatus: [
      z.tuple([text]),
      (id) => {
        const probe = probes.get(id);
        if (!probe) return null;
        const status = probe.prober.current;
        const findings = status.findings.map((finding) => ({ ...finding, arguments: abridged(finding.arguments) }));
        return { ...status, findings, capture: probe.capture };
      },
    ],
    probeArguments: [
      z.tuple([text, index]),
      (id, wanted) => {
        const finding = probes.get(id)?.prober.status.findings.find((one) => one.id === wanted);
        if (!finding) throw new Error('The probe no longer has this finding.');
        return finding.arguments;
      },
    ],
  };
}
