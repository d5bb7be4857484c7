/** A probe's limits, and the button that starts and stops it. */
import type { ReactNode } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { MAX_PROBE_CALLS, MAX_SEED } from '../../shared/api/probe.ts';
import { MAX_TIMEOUT_SECONDS } from '../../shared/servers/settings.ts';
import { api } from '../api.ts';
import { attempt } from '../store.ts';
import { InputField } from '../ui/fields.tsx';
import { useSetup } from './setup.ts';

const SECONDS = { min: 0.1, max: MAX_TIMEOUT_SECONDS, step: 'any', required: true };
const FIELDS = [
  ['calls', 'Most calls', { min: 1, max: MAX_PROBE_CALLS, required: true }],
  ['seconds', 'Most seconds', SECONDS],
  ['timeout', 'Seconds to a hang', SECONDS],
  ['seed', 'Seed', { min: 0, max: MAX_SEED, placeholder: 'new' }],
] as const;

export function ProbeControls({
  server,
  chosen,
  isRunning,
}: {
  server: ServerEntry;
  chosen: string[];
  isRunning: boolean;
}): ReactNode {
  const [setup, change] = useSetup(server);
  const start = (): Promise<void> =>
    api.startProbe(server.id, {
      tools: chosen,
      allowed: setup.allowed,
      seed: setup.seed ? Number(setup.seed) : undefined,
      calls: Number(setup.calls),
      seconds: Number(setup.seconds),
      timeout: Number(setup.timeout),
    });
  return (
    <form
      className="bar line wrap probe-controls"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(isRunning ? api.stopProbe(server.id) : start());
      }}
    >
      {FIELDS.map(([key, label, limits]) => (
        <InputField
          key={key}
          className="line"
          label={<span className="dim">{label}</span>}
          type="number"
          {...limits}
          disabled={isRunning}
          value={setup[key]}
          onChange={(text) => change({ [key]: text })}
        />
      ))}
      <span className="grow" />
      <button className={isRunning ? 'button' : 'button primary'} disabled={!isRunning && chosen.length === 0}>
        {isRunning ? 'Stop probe' : 'Start probe'}
      </button>
    </form>
  );
}
