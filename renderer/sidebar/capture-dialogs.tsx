import { type ReactNode, useState } from 'react';
import { TRASH_DAYS } from '../../shared/api.ts';
import { formatBytes, plural } from '../../shared/format.ts';
import { endedCaptures, openCapture, trashCaptures } from '../actions.ts';
import { api } from '../api.ts';
import { closeDialog, showToast, useStore } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Checkbox, InputField } from '../ui/fields.tsx';
import { sizeOf } from './facts.ts';

const DAY_MS = 86_400_000;

export function CleanUpDialog(): ReactNode {
  const app = useStore((store) => store.app);
  const [days, setDays] = useState(30);
  const [isForGood, setForGood] = useState(false);
  const [now] = useState(Date.now);
  const isHeld = (path: string): boolean => app.servers.some((one) => one.recordingSince && one.capture === path);
  const doomed = endedCaptures(app).filter(
    ({ external, started, path }) => !external && started <= now - days * DAY_MS && !isHeld(path),
  );
  const cleanUp = async (): Promise<void> => {
    const paths = doomed.map(({ path }) => path);
    if (isForGood) {
      const freed = await api.eraseCaptures(paths);
      return showToast({ text: `Freed ${formatBytes(freed)}.`, isNews: true });
    }
    await trashCaptures(paths);
  };
  const outcome = isForGood
    ? `This frees ${sizeOf(doomed)} now, and cannot be undone.`
    : `They go to the trash. Their ${sizeOf(doomed)} is freed after ${TRASH_DAYS} days, or when you empty it.`;
  return (
    <FormDialog
      title="Clean up captures"
      action={`Delete ${plural(doomed.length, 'capture')}`}
      danger
      disabled={doomed.length === 0}
      onClose={closeDialog}
      onSubmit={cleanUp}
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
      <Checkbox checked={isForGood} onChange={setForGood}>
        Skip the trash
      </Checkbox>
      <p className="dim">{doomed.length === 0 ? 'No capture is that old. Choose a shorter time.' : outcome}</p>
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
      <InputField
        label="Path on the machine that runs Tapline"
        isCode
        placeholder="~/captures/bug.tapline"
        value={path}
        onChange={setPath}
      />
      <p className="dim">
        It can also be an MCP Inspector export, an mcpsnoop or Claude Desktop log, HAR, or JSON-RPC lines.
      </p>
    </FormDialog>
  );
}
