import { type FormEvent, type ReactNode, useState } from 'react';
import { CANCELLED } from '../../shared/api/work.ts';
import { messageOf, plural } from '../../shared/format.ts';
import {
  describeMasked,
  EXPORT_EXTENSIONS,
  EXPORT_FORMATS,
  type ExportFormat,
  type ExportReport,
} from '../../shared/transfer/formats.ts';
import { api } from '../api.ts';
import { closeDialog, useStore } from '../store.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Modal } from '../ui/dialog.tsx';
import { InputField } from '../ui/fields.tsx';
import { Note } from '../ui/note.tsx';
import { useOwnWork, WorkProgress } from '../ui/work-progress.tsx';
import './transfer.css';

const CHOICES: Record<ExportFormat, [name: string, purpose: string]> = {
  capture: ['Tapline capture', 'Everything, to attach to a bug report or keep with your tests'],
  har: ['HAR', 'Requests and replies, for a browser’s network panel or a proxy'],
  mermaid: ['Mermaid', 'A sequence diagram, for an issue or a README'],
  otlp: ['OTLP traces', 'Timings and errors without payloads, for a tracing backend'],
};

interface Progress {
  busy?: boolean;
  problem?: string;
  done?: ExportReport & { title: string };
}

/** It stays open after an export, to say what was masked. */
export function ExportCaptureDialog({ path }: { path: string }): ReactNode {
  const canPickFiles = useStore((store) => store.app.canPickFiles);
  const [format, setFormat] = useState<ExportFormat>('capture');
  const [filter, setFilter] = useState('');
  const [typed, setTyped] = useState('');
  const [{ busy, problem, done }, setProgress] = useState<Progress>({});
  const work = useOwnWork('export', path);
  const fail = (error: unknown): void => setProgress({ problem: messageOf(error) });

  const save = (event: FormEvent): void => {
    event.preventDefault();
    setProgress({ busy: true });
    api
      .exportCapture({ capture: path, format, filter }, canPickFiles ? null : typed.trim())
      .then(
        (report) =>
          setProgress(
            report ? { done: { ...report, title: `Exported ${plural(report.rows, 'row')} to ${report.file}` } } : {},
          ),
        fail,
      );
  };
  const diagram = async (): Promise<string> => {
    setProgress({ busy: true });
    const drawn = api.captureDiagram(path, filter);
    drawn.then(
      (report) => setProgress({ done: { ...report, title: `A diagram of ${plural(report.rows, 'row')}` } }),
      fail,
    );
    return (await drawn).text;
  };

  return (
    <Modal label="Export this capture" onClose={closeDialog}>
      <form className="stack export-capture" onSubmit={save} onChange={() => busy || setProgress({})}>
        <h2>Export this capture</h2>
        <div role="radiogroup" aria-label="Format">
          {EXPORT_FORMATS.map((id) => (
            <label key={id}>
              <input type="radio" name="format" checked={id === format} onChange={() => setFormat(id)} />
              <b>{CHOICES[id][0]}</b> <span className="dim">{CHOICES[id][1]}</span>
            </label>
          ))}
        </div>
        <InputField
          label="Only the rows that match"
          isCode
          placeholder="All rows. Try tool:NAME or is:error"
          value={filter}
          onChange={setFilter}
        />
        {!canPickFiles && (
          <InputField
            label="New file on the machine that runs Tapline"
            isCode
            placeholder={`~/bug.${EXPORT_EXTENSIONS[format]}`}
            value={typed}
            onChange={setTyped}
          />
        )}
        <div role="status">
          {done ? (
            <Note
              note={{
                severity: 'info',
                title: done.title,
                text: [describeMasked(done.masked), ...done.notes].join(' '),
              }}
            />
          ) : (
            <p className="dim">Whatever looks like a secret is masked. Read an export before you share it.</p>
          )}
        </div>
        <WorkProgress work={work} />
        {problem && (
          <p className={problem === CANCELLED ? 'dim' : 'error'} role="alert">
            {problem}
          </p>
        )}
        <div className="line dialog-buttons">
          {format === 'mermaid' && <CopyButton label="Copy diagram" showsLabel getText={diagram} />}
          <span className="grow" />
          <button type="button" className="button" onClick={closeDialog}>
            Close
          </button>
          <button className="button primary" disabled={busy || (!canPickFiles && !typed.trim())}>
            {canPickFiles ? 'Save…' : 'Save'}
          </button>
        </div>
      </form>
    </Modal>
  );
}
