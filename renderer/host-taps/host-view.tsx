/** Works here, fails there: a tapped run beside Tapline's own run of the same server. */
import './host-taps.css';
import { type ReactNode, useState } from 'react';
import type { HostReport } from '../../shared/api/host-taps.ts';
import { oneLine } from '../../shared/format.ts';
import { startServer } from '../actions.ts';
import { api } from '../api.ts';
import { attempt, useStore } from '../store.ts';
import { Empty } from '../ui/note.tsx';
import { useLiveQuery } from '../use-query.ts';
import { RunFacts } from './run-facts.tsx';

/** A server that is new, or changed, is shown for approval first. */
async function launch(tapped: string, way: 'host' | 'own'): Promise<void> {
  const id = await api.addTappedServer(tapped, way);
  startServer((await api.state()).servers.find((server) => server.id === id)!);
}

function RunChoice({ report, onChoose }: { report: HostReport; onChoose(path: string): void }): ReactNode {
  const captures = useStore(({ app }) => app.captures);
  const options = (wantsMatch: boolean): ReactNode[] =>
    report.candidates
      .flatMap(({ path, isMatch }) => (isMatch === wantsMatch && captures.find((one) => one.path === path)) || [])
      .map(({ path, name, started }) => (
        <option key={path} value={path}>
          {oneLine(name, 80)} · {new Date(started).toLocaleString()}
        </option>
      ));
  const groups = Object.entries({ 'This server': options(true), Others: options(false) });
  return (
    <label className="line run-choice">
      Compare with
      <select
        className="field"
        aria-label="Compare with"
        value={report.compared?.path ?? ''}
        onChange={({ target }) => onChoose(target.value)}
      >
        {!report.compared && <option value="">Choose a capture</option>}
        {groups.map(
          ([label, inside]) =>
            inside.length > 0 && (
              <optgroup key={label} label={label}>
                {inside}
              </optgroup>
            ),
        )}
      </select>
    </label>
  );
}

export function HostView({ path }: { path: string }): ReactNode {
  const captures = useStore(({ app }) => app.captures);
  const [chosen, choose] = useState<string>();
  const own = captures.find((one) => one.path === chosen)?.path ?? null;
  const sizes = captures.map(({ bytes }) => bytes).join();
  const { value: report, error } = useLiveQuery(path, () => api.compareWithHost(path, own), [own, sizes]);
  const launchOwn = (
    <button className="button primary" onClick={() => attempt(launch(path, 'own'))}>
      Launch it in Tapline
    </button>
  );
  return (
    <div className="pane">
      <div className="line bar">
        {report && report.candidates.length > 0 ? (
          <RunChoice report={report} onChoose={choose} />
        ) : (
          <span className="dim">This run was recorded under a host.</span>
        )}
        <span className="grow" />
        <button
          className="button"
          title="With the host’s folder, PATH, variables, protocol version, name and capabilities"
          onClick={() => attempt(launch(path, 'host'))}
        >
          Launch as the host did
        </button>
      </div>
      {error ? (
        <Empty title="These runs cannot be compared" action={launchOwn}>
          {error}
        </Empty>
      ) : report?.compared ? (
        <RunFacts comparison={report.compared} paths={{ host: path, own: report.compared.path }} />
      ) : (
        report && (
          <Empty title="Tapline has not run this server itself" action={launchOwn}>
            Run it once and come back here, to see what the host does differently.
          </Empty>
        )
      )}
    </div>
  );
}
