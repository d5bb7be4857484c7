import { memo, type ReactNode, useState } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import type { AgentTool, ToolChoice } from '../../shared/api/agent.ts';
import { formatCount, oneLine } from '../../shared/format.ts';
import { tryParse } from '../../shared/json/value.ts';
import { api } from '../api.ts';
import { attempt, useStore } from '../store.ts';
import { Checkbox } from '../ui/fields.tsx';
import { useLiveQuery } from '../use-query.ts';

const SHOWN_TOOLS = 200;

/** Remembered for each server's tab. */
export function useChoice(owner: string): [ToolChoice, (choice: ToolChoice) => void] {
  const key = `agent tools ${owner}`;
  const [choice, setChoice] = useState(
    () => (tryParse(localStorage.getItem(key) ?? '') as ToolChoice | undefined) ?? { servers: [owner], unticked: [] },
  );
  return [
    choice,
    (changed) => {
      localStorage.setItem(key, JSON.stringify(changed));
      setChoice(changed);
    },
  ];
}

export const readyAmong = (servers: ServerEntry[], choice: ToolChoice): string[] =>
  servers.filter(({ id, state }) => state === 'ready' && choice.servers.includes(id)).map(({ id }) => id);

interface ChoiceProps {
  choice: ToolChoice;
  onChange(choice: ToolChoice): void;
}

function Tools({ server, tools, choice, onChange }: ChoiceProps & { server: string; tools: AgentTool[] }): ReactNode {
  const [filter, setFilter] = useState('');
  const off = new Set(choice.unticked.filter((one) => one.server === server).map(({ tool }) => tool));
  const matches = tools.filter(({ tool }) => tool.toLowerCase().includes(filter.toLowerCase()));
  const tick = (some: AgentTool[], isOn: boolean): void => {
    const now = new Set(off);
    for (const { tool } of some) now[isOn ? 'delete' : 'add'](tool);
    const others = choice.unticked.filter((one) => one.server !== server);
    onChange({ ...choice, unticked: [...others, ...Array.from(now, (tool) => ({ server, tool }))] });
  };
  return (
    <div className="agent-tools">
      <div className="line small">
        <span className="dim grow">
          {formatCount(tools.filter(({ tool }) => !off.has(tool)).length)} of {formatCount(tools.length)} offered
        </span>
        <button className="link" onClick={() => tick(matches, true)}>
          All
        </button>
        <button className="link" onClick={() => tick(matches, false)}>
          None
        </button>
      </div>
      {tools.length > 20 && (
        <input
          className="field"
          aria-label="Filter tools"
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      {matches.slice(0, SHOWN_TOOLS).map((one) => (
        <div key={one.name}>
          <div className="line">
            <Checkbox
              className="line grow"

              checked={!off.has(one.tool)}
              onChange={(isOn) => tick([one], isOn)}
            >
              <code className="clipped" title={oneLine(one.tool, 200)}>
                {oneLine(one.tool, 200)}
              </code>
            </Checkbox>
            {!one.isReadOnly && (
              <span className="dim small" title="Not marked read-only, so each call waits for you">
                asks first
              </span>
            )}
          </div>
          {one.name !== one.tool && <p className="dim small clipped agent-alias">as {one.name}</p>}
        </div>
      ))}
      {matches.length > SHOWN_TOOLS && (
        <p className="dim small">Filter to see the other {formatCount(matches.length - SHOWN_TOOLS)}.</p>
      )}
    </div>
  );
}

export const ToolPicker = memo(function ToolPicker({
  owner,
  path,
  choice,
  onChange,
}: ChoiceProps & { owner: string; path: string }): ReactNode {
  const servers = useStore(({ app }) => app.servers);
  const ready = readyAmong(servers, choice);
  const { value: tools } = useLiveQuery(path, () => api.agentTools(ready), [ready.join()], true);
  const listed = servers.filter(({ id, state }) => state === 'ready' || id === owner || choice.servers.includes(id));
  const choose = (id: string, isOn: boolean): void =>
    onChange({ ...choice, servers: [...choice.servers.filter((other) => other !== id), ...(isOn ? [id] : [])] });
  return (
    <section className="body stack" aria-label="Tools for the model">
      {listed.map(({ id, state, settings: { name } }) => (
        <div key={id} role="group" aria-label={name}>
          <div className="line">
            <Checkbox
              className="line grow"

              checked={choice.servers.includes(id)}
              onChange={(isOn) => choose(id, isOn)}
            >
              <strong className="clipped">{name}</strong>
            </Checkbox>
            {(state === 'stopped' || state === 'failed') && (
              <button className="link small" onClick={() => attempt(api.startServer(id))}>
                Not running. Start it
              </button>
            )}
          </div>
          {ready.includes(id) && tools && (
            <Tools
              server={id}
              tools={tools.filter(({ server }) => server === id)}
              choice={choice}
              onChange={onChange}
            />
          )}
        </div>
      ))}
      {listed.length === 1 && <p className="dim small">Start another server to offer its tools too.</p>}
    </section>
  );
});
