/** Puts a tap in front of a server in a host's config, and takes it away again. */
import './host-taps.css';
import { type ReactNode, useRef, useState } from 'react';
import type { HostConfig, HostServer } from '../../shared/api/host-taps.ts';
import { messageOf, oneLine } from '../../shared/format.ts';
import { ANY_HOST } from '../../shared/hosts/hosts.ts';
import { lineOf } from '../../shared/servers/command-line.ts';
import { api } from '../api.ts';
import { ConfigSection, NoConfigs, pathOf, PickFile } from '../hosts/config-parts.tsx';
import { closeDialog, useStore } from '../store.ts';
import { Modal } from '../ui/dialog.tsx';
import { Alert } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';
import { TapPreview, UrlAdvice } from './tap-preview.tsx';

interface RowProps {
  config: HostConfig;
  server: HostServer;
  /** Only the latest edit says what to do next. */
  isLatest: boolean;
  onChange(): void;
}

function ServerRow({
  config: { file, host },
  server: { name, ownName, project, target, isTapped, problem },
  isLatest,
  onChange,
}: RowProps): ReactNode {
  const windows = useStore(({ app }) => app.windows);
  const [isOpen, setOpen] = useState(false);
  const [outcome, setOutcome] = useState<{ done?: string; problem?: string; attempts: number }>({ attempts: 0 });
  const button = useRef<HTMLButtonElement>(null);
  const attempts = outcome.attempts + 1;
  const act = async (action: Promise<void>, done: string): Promise<void> => {
    try {
      await action;
      setOpen(false);
      setOutcome({ done, attempts });
    } catch (error) {
      setOutcome({ problem: messageOf(error), attempts });
    }
    // The button that was pressed may be gone.
    button.current?.focus();
    onChange();
  };
  const restart = `Restart ${host === ANY_HOST.name ? 'the host' : host}`;
  const undo = (): Promise<void> =>
    act(api.undoHostTap(file, name), `The tap is gone. ${restart} to run the server directly.`);
  const tap = (revision: string): Promise<void> =>
    act(
      api.applyHostTap(file, name, revision),
      `Tapped. ${restart} to begin: its traffic is then recorded, whether Tapline is open or not.`,
    );
  const label = project ? `${ownName} in ${project}` : ownName;
  return (
    <div className="labelled" role="group" aria-label={label}>
      <div className="line">
        <span className="config-name clipped">{oneLine(ownName, 100)}</span>
        {target ? (
          <code className="dim grow clipped">{oneLine(lineOf(target, windows), 300)}</code>
        ) : (
          <small className="error grow prose">{oneLine(problem!, 400)}</small>
        )}
        {isTapped && <span className="pill">Tapped</span>}
        <button
          ref={button}
          type="button"
          className="button"
          aria-label={isTapped ? `Undo the tap of ${label}` : `Tap ${label}…`}
          aria-expanded={isTapped ? undefined : isOpen}
          disabled={!isTapped && !target}
          onClick={isTapped ? undo : (): void => setOpen(!isOpen)}
        >
          {isTapped ? 'Undo' : 'Tap…'}
        </button>
      </div>
      {project && <small className="dim prose">In the project {oneLine(project, 300)}</small>}
      <Alert text={outcome.problem} />
      {outcome.done && isLatest && !isOpen && (
        <p className="good prose" role="status">
          {outcome.done}
        </p>
      )}
      {isOpen && target?.transport === 'http' && <UrlAdvice url={target.url} />}
      {isOpen && !isTapped && target?.transport === 'stdio' && (
        <TapPreview key={outcome.attempts} file={file} name={name} onTap={tap} />
      )}
    </div>
  );
}

export function HostTapDialog(): ReactNode {
  const [typed, setTyped] = useState('');
  const [latest, setLatest] = useState<{ file: string; name: string }>();
  const { value: configs, error } = useQuery(() => api.hostConfigs(pathOf(typed) || null), [typed, latest]);
  return (
    <Modal label="Tap a server of a host" className="host-tap" onClose={closeDialog}>
      <div className="stack">
        <h2>Tap a server of a host</h2>
        <p className="dim prose">
          A tap stands between a host and its server, and records what they say. You see the edit before it is made.
        </p>
        <div className="line">
          <input
            className="field mono"
            aria-label="The path of another config"
            placeholder="The path of another config"
            spellCheck={false}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <PickFile onPick={setTyped} />
        </div>
        {error && <p className="error prose">{error}</p>}
        {configs?.length === 0 && <NoConfigs />}
        {configs?.map((config) => (
          <ConfigSection key={config.file} config={config} isEmpty={config.servers.length === 0}>
            {config.servers.map((server) => (
              <ServerRow
                key={server.name}
                config={config}
                server={server}
                isLatest={latest?.file === config.file && latest.name === server.name}
                onChange={() => setLatest({ file: config.file, name: server.name })}
              />
            ))}
          </ConfigSection>
        ))}
        <div className="line dialog-buttons">
          <span className="grow" />
          <button type="button" className="button" onClick={closeDialog}>
            Close
          </button>
        </div>
      </div>
    </Modal>
  );
}
