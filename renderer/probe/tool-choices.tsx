/** Which tools a probe may call, and how far it got with each. */
import type { ReactNode } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import type { ProbeStatus } from '../../shared/api/probe.ts';
import { oneLine } from '../../shared/format.ts';
import { describeCoverage } from '../../shared/probe/report.ts';
import { toggled } from '../ui/lists.ts';
import { type Setup, useSetup } from './setup.ts';

interface Choice {
  name: string;
  isReadOnly: boolean;
}

export const isTicked = ({ name, isReadOnly }: Choice, { without, allowed }: Setup): boolean =>
  isReadOnly ? !without.includes(name) : allowed.includes(name);

export function ToolChoices({
  server,
  tools,
  status,
}: {
  server: ServerEntry;
  tools: Choice[];
  status?: ProbeStatus | null;
}): ReactNode {
  const [setup, change] = useSetup(server);
  const tallies = new Map(status?.tools.map((tally) => [tally.name, tally]));
  const reasons = new Map(status?.skipped.map(({ tool, reason }) => [tool, reason]));
  const group = (title: string, key: 'without' | 'allowed', own: Choice[]): ReactNode =>
    own.length > 0 && (
      <fieldset className="probe-tools" disabled={status?.state === 'running'}>
        <legend className="heading">{title}</legend>
        {own.map((tool) => {
          const { name } = tool;
          const tally = tallies.get(name);
          return (
            <label key={name}>
              <input
                type="checkbox"
                aria-label={name}
                checked={isTicked(tool, setup)}
                onChange={() => change({ [key]: toggled(setup[key], name) })}
              />
              <span className="mono clipped">{oneLine(name, 200)}</span>
              {tally && <small className="dim">{describeCoverage(tally)}</small>}
              {tally && reasons.has(name) && (
                <small className="warning">Skipped: {oneLine(reasons.get(name)!, 200)}</small>
              )}
            </label>
          );
        })}
      </fieldset>
    );
  return (
    <div className="pane side">
      <div className="body stack">
        {group(
          'Read-only',
          'without',
          tools.filter(({ isReadOnly }) => isReadOnly),
        )}
        {group(
          'May change things',
          'allowed',
          tools.filter(({ isReadOnly }) => !isReadOnly),
        )}
      </div>
    </div>
  );
}
