import { type ReactNode, useRef, useState } from 'react';
import { api } from '../api.ts';
import { attempt, closeDialog, select } from '../store.ts';
import { FormDialog, Modal } from '../ui/dialog.tsx';
import { InputField, PortField } from '../ui/fields.tsx';
import { TapAddress } from './tap-address.tsx';

type Started = Awaited<ReturnType<typeof api.startTap>>;

function Listening({ capture, address }: Started): ReactNode {
  return (
    <Modal label="The tap is listening" onClose={closeDialog}>
      <div className="stack">
        <h2>The tap is listening</h2>
        <p className="dim">Give your host this address in place of the server's URL, and reconnect it.</p>
        <TapAddress address={address} />
        <p className="dim">It runs until you stop it or quit Tapline.</p>
        <div className="line dialog-buttons">
          <span className="grow" />
          <button className="button" onClick={() => attempt(api.stopTap(capture).then(closeDialog))}>
            Stop
          </button>
          <button className="button primary" onClick={closeDialog}>
            Done
          </button>
        </div>
      </div>
    </Modal>
  );
}

export function ListenDialog({ initialUrl = '' }: { initialUrl?: string }): ReactNode {
  const [url, setUrl] = useState(initialUrl);
  const [port, setPort] = useState('');
  const [started, setStarted] = useState<Started>();
  const result = useRef<Started>(undefined);
  if (started) return <Listening {...started} />;
  const start = async (): Promise<void> => {
    result.current = await api.startTap(url, Number(port));
    select({ kind: 'capture', path: result.current.capture });
  };
  // The form closes itself once it has succeeded, and the address then takes its place.
  const close = (): void => (result.current ? setStarted(result.current) : closeDialog());
  return (
    <FormDialog title="Tap a URL" action="Start" onSubmit={start} onClose={close}>
      <p className="dim">Tapline listens on this machine, passes everything on to the server, and records it.</p>
      <InputField
        label="Server URL"
        isCode
        required

        placeholder="https://example.com/mcp"
        value={url}
        onChange={setUrl}
      />
      <PortField label="Port to listen on" value={port} onChange={setPort} />
    </FormDialog>
  );
}
