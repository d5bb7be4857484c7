import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaptureEntry, ServerEntry } from '../../shared/api.ts';
import type { Overview } from '../../shared/capture/view.ts';
import { oneLine } from '../../shared/format.ts';
import { asObject, tryParse } from '../../shared/json/value.ts';
import { iconOf } from '../../shared/protocol/catalog.ts';
import { lineOf } from '../../shared/servers/command-line.ts';
import { LOG_LEVELS, type LogLevel, type Target } from '../../shared/servers/settings.ts';
import { captureActions, deleteCapture, isRunning, reviewNewServer, serverActions, startServer } from '../actions.ts';
import { api } from '../api.ts';
import { attempt, openDialog, useStore } from '../store.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { Menu, type MenuAction } from '../ui/menu.tsx';
import { type Selected, serverOffers, useTap } from './session.ts';

const STATE_LABELS = { starting: 'starting…', stopping: 'stopping…', stopped: 'stopped', ready: '', failed: '' };

function LogLevelPicker({ server: { id, settings } }: { server: ServerEntry }): ReactNode {
  const choose = (level: string): void =>
    attempt(api.updateServer(id, { ...settings, client: { ...settings.client, logLevel: level as LogLevel } }));
  return (
    <select
      className="button"
      aria-label="Log level"
      value={settings.client?.logLevel ?? ''}
      onChange={({ target }) => choose(target.value)}
    >
      <option value="" disabled>
        Log level
      </option>
      {LOG_LEVELS.map((level) => (
        <option key={level} value={level}>
          Logs: {level}
        </option>
      ))}
    </select>
  );
}

function watchLabelOf({ watch, settings }: ServerEntry): string {
  if (!watch) return 'watch files…';
  return settings.target.transport === 'http' ? 'reconnects on save' : 'restarts on save';
}

function ServerControls({ server, hasLogging }: { server: ServerEntry; hasLogging: boolean }): ReactNode {
  const { id, state, pid, ending } = server;
  return (
    <>
      {pid !== undefined && <span className="pill">pid {pid}</span>}
      {STATE_LABELS[state] && <span className="pill">{STATE_LABELS[state]}</span>}
      {ending && <span className="pill error">{ending}</span>}
      {!server.demo && (
        <button
          className="pill"
          aria-pressed={server.watch !== undefined}
          title={server.watch?.join('\n')}
          onClick={() => openDialog({ kind: 'watch', id })}
        >
          {watchLabelOf(server)}
        </button>
      )}
      <div className="session-actions line">
        {state === 'ready' && hasLogging && <LogLevelPicker server={server} />}
        <button className="button" onClick={() => openDialog({ kind: 'server', id })}>
          Edit
        </button>
        <button
          className={`button ${state === 'stopped' || state === 'failed' ? 'primary' : ''}`}
          disabled={state === 'stopping'}
          onClick={() => startServer(server)}
        >
          {state === 'stopped' ? 'Start' : 'Restart'}
        </button>
        {state !== 'stopped' && state !== 'failed' && (
          <button className="button" disabled={!isRunning(server)} onClick={() => attempt(api.stopServer(id))}>
            Stop
          </button>
        )}
        <Menu
          actions={[
            ...serverActions(server),
            ...(server.capture
              ? captureActions(server.capture).map(([label, run]): MenuAction => [`Capture: ${label}`, run])
              : []),
          ]}
        >
          <IconButton label="More">
            <Ellipsis />
          </IconButton>
        </Menu>
      </div>
    </>
  );
}

function CaptureControls({ capture, target }: { capture: CaptureEntry; target?: Target }): ReactNode {
  const saved = useStore(({ app }) => app.servers.find(({ id }) => id === capture.server));
  const isTapping = useTap(capture.path) !== undefined;

  return (
    <>
      <span className="pill">
        {isTapping ? 'recording since' : 'recorded'}{' '}
        {new Date(capture.started).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
      </span>
      <div className="session-actions line">
        <CopyButton label="Copy the file's path" getText={() => capture.path} />
        {saved && !isRunning(saved) && (
          <button className="button" onClick={() => startServer(saved)}>
            Start server
          </button>
        )}
        {!saved && target && (
          <button className="button" onClick={() => reviewNewServer(capture.name, target)}>
            Add as server…
          </button>
        )}
        <button className="button" disabled={isTapping} onClick={() => attempt(deleteCapture(capture.path))}>
          {capture.external ? 'Close' : 'Delete'}
        </button>
        <Menu actions={captureActions(capture.path)}>
          <IconButton label="More">
            <Ellipsis />
          </IconButton>
        </Menu>
      </div>
    </>
  );
}

export function SessionHeader({
  selected: { server, capture },
  overview,
}: {
  selected: Selected;
  overview?: Overview;
}): ReactNode {
  const windows = useStore(({ app }) => app.windows);
  const target = server?.settings.target ?? overview?.header.target;
  const line = server?.demo ? 'the bundled demo server' : target && lineOf(target, windows);
  const icon = iconOf(asObject(tryParse(overview?.identity?.serverInfo ?? '')));
  const version = overview?.identity?.protocolVersion;
  return (
    <header className="session-header line">
      {icon && <img className="icon" src={icon} alt="" />}
      <h1 className="clipped">{oneLine(server?.settings.name ?? capture!.name, 80)}</h1>
      {line && (
        <code className="dim clipped" title={line}>
          {oneLine(line, 400)}
        </code>
      )}
      {version && (
        <span className="pill" title="Protocol revision">
          {oneLine(version, 30)}
        </span>
      )}
      {server ? (
        <ServerControls server={server} hasLogging={serverOffers(overview, 'logging')} />
      ) : (
        <CaptureControls capture={capture!} target={target} />
      )}
    </header>
  );
}
