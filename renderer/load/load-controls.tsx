/** Which saved call is repeated, how hard and for how long. */
import { type ReactNode, useState } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import type { SavedCallEntry } from '../../shared/api/calls.ts';
import { messageOf, oneLine } from '../../shared/format.ts';
import { LOAD_DEFAULTS, type LoadPlan } from '../../shared/load/plan.ts';
import { isRunning, startServer } from '../actions.ts';
import { api } from '../api.ts';
import { useOffered } from '../palette/offered.ts';
import { consentKeyOf } from '../session/session.ts';
import { attempt } from '../store.ts';
import { Checkbox, InputField } from '../ui/fields.tsx';
import { Alert } from '../ui/note.tsx';
import { changeSetup, planIn, type Setup, useSetup } from './setup.ts';

interface LoadControlsProps {
  server: ServerEntry;
  calls: SavedCallEntry[];
  isBusy: boolean;
}

function checked(setup: Setup): { plan?: LoadPlan; problem?: string } {
  try {
    return { plan: planIn(setup) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export function LoadControls({ server, calls, isBusy }: LoadControlsProps): ReactNode {
  const { id } = server;
  const setup = useSetup(id);
  const call = calls.find(({ name }) => name === setup.call) ?? calls[0];
  const { plan, problem } = checked(setup);
  const isReady = server.state === 'ready';
  // A go-ahead is for one run of one call, on the server as it is set up.
  const subject = `${call?.key} ${consentKeyOf(server)}`;
  const [allowedFor, setAllowedFor] = useState<string>();
  const allowWrites = allowedFor === subject;
  const canStart = isReady && call && plan && (call.isReadOnly || allowWrites);

  const stop = (): void => attempt(api.stopLoad(id));
  const start = (): void => {
    if (!canStart || isBusy) return;
    setAllowedFor(undefined);
    attempt(api.startLoad(id, { name: call.name, key: call.key, plan, allowWrites }));
  };
  useOffered(isBusy ? [['Stop load', stop]] : canStart ? [['Start load', start]] : []);

  const field = (label: string, key: Exclude<keyof Setup, 'call' | 'mode'>, placeholder?: string): ReactNode => (
    <InputField
      className="labelled load-number"
      label={<span className="dim small">{label}</span>}
      inputMode="decimal"
      placeholder={placeholder}
      value={setup[key]}
      onChange={(text) => changeSetup(id, { [key]: text })}
      onKeyDown={({ key: pressed }) => pressed === 'Enter' && start()}
    />
  );
  const picker = (label: string, key: 'call' | 'mode', value: string, options: [string, string][]): ReactNode => (
    <div className={`labelled load-${key}`}>
      <span className="dim small" aria-hidden>
        {label}
      </span>
      <select
        className="field"
        aria-label={label}
        value={value}
        onChange={({ target }) => changeSetup(id, { [key]: target.value })}
      >
        {options.map(([option, text], index) => (
          <option key={index} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
  return (
    <div className="bar stack load-controls" role="group" aria-label="Load settings">
      <div className="line wrap">
        {picker(
          'Saved call',
          'call',
          call?.name ?? '',
          calls.map(({ name }) => [name, oneLine(name, 80)]),
        )}
        {picker('Pace', 'mode', setup.mode, [
          ['concurrency', 'Fixed concurrency'],
          ['rate', 'Fixed rate'],
        ])}
        {setup.mode === 'rate' ? field('Calls a second', 'rate') : field('Calls at a time', 'concurrency')}
        {setup.mode === 'rate' && field('Cap in flight', 'cap', String(LOAD_DEFAULTS.concurrencyAtRate))}
        {field('Count', 'count', setup.seconds.trim() ? 'any' : String(LOAD_DEFAULTS.count))}
        {field('Seconds', 'seconds', 'any')}
        <span className="grow" />
        {isBusy || isRunning(server) ? (
          <button
            className={isBusy ? 'button' : 'button primary'}
            aria-disabled={!isBusy && !canStart}
            onClick={isBusy ? stop : start}
          >
            {isBusy ? 'Stop load' : 'Start load'}
          </button>
        ) : (
          <button className="button primary" onClick={() => startServer(server)}>
            Start the server
          </button>
        )}
      </div>
      {call && <code className="clipped dim">{oneLine(`${call.tool} ${call.arguments}`, 300)}</code>}
      <Alert text={problem} />
      {call && !call.isReadOnly && isReady && !isBusy && (
        <Checkbox
          className="line warning"

          checked={allowWrites}
          onChange={(isOn) => setAllowedFor(isOn ? subject : undefined)}
        >
          Allow writes for this run: {oneLine(call.tool, 60)} is not marked read-only, so each call may change
          something.
        </Checkbox>
      )}
    </div>
  );
}
