import { type ReactNode, useState } from 'react';
import { formatBytes, plural } from '../../shared/format.ts';
import { isRunning, openCapture } from '../actions.ts';
import { api } from '../api.ts';
import { closeDialog, useStore } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';

const DAY_MS = 86_400_000;

export function DeleteCaptureDialog({ path }: { path: string }): ReactNode {
  return (
    <FormDialog
      title="Delete this capture?"
      action="Delete"
      danger
      onClose={closeDialog}
      onSubmit={() => api.deleteCaptures([path])}
    >
      <pre>{path}</pre>
      <p className="dim">The file is removed for good.</p>
    </FormDialog>
  );
}

export function CleanUpDialog(): ReactNode {
  const { captures, servers } = useStore((store) => store.app);
  const [days, setDays] = useState(30);
  const [now] = useState(Date.now);
  const isRecording = (path: string): boolean => servers.some((server) => isRunning(server) && server.capture === path);
  const doomed = captures.filter(
    ({ external, started, path }) => !external && started <= now - days * DAY_MS && !isRecording(path),
  );
  const bytes = doomed.reduce((sum, capture) => sum + capture.bytes, 0);
  return (
    <FormDialog
      title="Clean up captures"
      action={`Delete ${plural(doomed.length, 'capture')}`}
      danger
      disabled={doomed.length === 0}
      onClose={closeDialog}
      onSubmit={() => api.deleteCaptures(doomed.map(({ path }) => path))}
    >
      <label className="labelled">
        Captures to delete
        <select className="field" value={days} onChange={({ target }) => setDays(Number(target.value))}>
          {[30, 7, 1].map((age) => (
            <option key={age} value={age}>
              Older than {plural(age, 'day')}
            </option>
          ))}
          <option value={0}>All that have ended</option>
        </select>
      </label>
      <p className="dim">
        {doomed.length === 0 ? 'No capture is that old.' : `This frees ${formatBytes(bytes)}, and cannot be undone.`}
      </p>
    </FormDialog>
  );
}

/** A browser does not tell a page where a file is, so there the path is typed. */
export function OpenCaptureDialog(): ReactNode {
  const [path, setPath] = useState('');
  return (
    <FormDialog
      title="Open a capture"
      action="Open"
      disabled={!path.trim()}
      onClose={closeDialog}
      onSubmit={() => openCapture(path.trim())}
    >
      <label className="labelled">
        Path on the machine that runs Tapline
        <input
          className="field mono"
          placeholder="~/captures/bug.tapline"
          value={path}
          onChange={({ target }) => setPath(target.value)}
        />
      </label>
      <p className="dim">
        It can also be an MCP Inspector export, an mcpsnoop or Claude Desktop log, HAR, or JSON-RPC lines.
      </p>
    </FormDialog>
  );
}
