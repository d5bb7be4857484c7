import './mocks.css';
import { type FormEvent, type ReactNode, useState } from 'react';
import type { MockEntry } from '../../shared/api/mocks.ts';
import { escapeControls, messageOf, oneLine } from '../../shared/format.ts';
import { HOST_IDS, HOSTS } from '../../shared/hosts/hosts.ts';
import type { ExportFormat } from '../../shared/hosts/write-config.ts';
import { api } from '../api.ts';
import { attempt, closeDialog, useStore } from '../store.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Modal } from '../ui/dialog.tsx';
import { Checkbox, PortField } from '../ui/fields.tsx';
import { Alert } from '../ui/note.tsx';
import { ProgressLine } from '../ui/work-progress.tsx';
import { useQuery } from '../use-query.ts';

const TITLE = 'Serve as a mock';

function OverHttp({ path, latency, mock }: { path: string; latency: boolean; mock?: MockEntry }): ReactNode {
  const [port, setPort] = useState('');
  const [problem, setProblem] = useState<string>();
  const toggle = (event: FormEvent): void => {
    event.preventDefault();
    setProblem(undefined);
    if (mock) attempt(api.stopMock(path));
    else api.startMock(path, { port: Number(port), latency }).catch((error: unknown) => setProblem(messageOf(error)));
  };
  const isStarting = mock && !mock.url && !mock.failure;
  const failure = problem ?? mock?.failure;
  return (
    <form className="stack mock-way" aria-label="Over HTTP" onSubmit={toggle}>
      <h3>Over HTTP</h3>
      <div className="line">
        {isStarting ? (
          <ProgressLine stage="Reading the capture" />
        ) : mock ? (
          <output className="field mono grow" aria-label="Address">
            {mock.url}
          </output>
        ) : (
          <PortField label="Port" className="line grow" value={port} onChange={setPort} />
        )}
        {mock?.url && <CopyButton label="Copy address" showsLabel getText={() => mock.url!} />}
        <button className={mock ? 'button' : 'button primary'}>
          {isStarting ? 'Cancel' : mock ? 'Stop' : 'Start'}
        </button>
      </div>
      {failure ? (
        <Alert text={failure} />
      ) : (
        <p className="dim small">Only this machine can reach it. It runs until you stop it or quit Tapline.</p>
      )}
    </form>
  );
}

function OverStdio({ path, latency }: { path: string; latency: boolean }): ReactNode {
  const [format, setFormat] = useState<ExportFormat | 'command'>('command');
  const { value = '', error } = useQuery(() => api.mockLaunch(path, latency, format), [path, latency, format]);
  return (
    <section className="stack mock-way" aria-label="Over stdio">
      <h3>Over stdio</h3>
      <div className="line">
        <label className="line grow">
          Written for
          <select className="field" value={format} onChange={({ target }) => setFormat(target.value as ExportFormat)}>
            <option value="command">A terminal</option>
            {HOST_IDS.map((id) => (
              <option key={id} value={id}>
                {HOSTS[id].name}
              </option>
            ))}
          </select>
        </label>
        <CopyButton label={format === 'command' ? 'Copy command' : 'Copy entry'} showsLabel getText={() => value} />
      </div>
      <pre className={error ? 'field error' : 'field'} role="status" aria-label="Launch">
        {error ?? escapeControls(value)}
      </pre>
      <p className="dim small">The client launches the mock itself, so this window may be closed.</p>
    </section>
  );
}

export function MockDialog({ path }: { path: string }): ReactNode {
  const mock = useStore(({ app }) => app.mocks.find(({ capture }) => capture === path));
  const name = useStore(({ app }) => app.captures.find((one) => one.path === path)?.name) ?? path;
  const [latency, setLatency] = useState(mock?.latency ?? false);
  return (
    <Modal label={TITLE} onClose={closeDialog}>
      <div className="stack">
        <h2>{TITLE}</h2>
        <p className="dim prose">Any client gets the answers in “{oneLine(name, 100)}”, with no server running.</p>
        <Checkbox checked={latency} disabled={mock !== undefined} onChange={setLatency}>
          Answer at the recorded latency
        </Checkbox>
        <OverHttp path={path} latency={latency} mock={mock} />
        <OverStdio path={path} latency={latency} />
        <div className="line dialog-buttons">
          <span className="grow" />
          <button className="button" onClick={closeDialog}>
            Done
          </button>
        </div>
      </div>
    </Modal>
  );
}
