import './documents.css';
import { FolderOpen } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../shared/format.ts';
import { openCapture } from '../actions.ts';
import { bridge } from '../api.ts';
import { openDialog, showProblem, useStore } from '../store.ts';

const NO_PATH = 'A browser does not tell Tapline where a dropped file is. Type its path to open it.';

/** One file that cannot be opened keeps no other shut. */
async function openDropped(files: File[]): Promise<void> {
  if (!bridge.pathOf) {
    if (!useStore.getState().dialog) openDialog({ kind: 'open' });
    return showProblem(NO_PATH);
  }
  const problems: string[] = [];
  for (const file of files) {
    const path = bridge.pathOf(file);
    if (!path) problems.push(`${file.name} is not on the disk. Save it, and drop it from there.`);
    else await openCapture(path).catch((error: unknown) => problems.push(messageOf(error)));
  }
  if (problems.length > 0) showProblem(problems.join(' '));
}

function drop(files: FileList, field: HTMLInputElement | undefined): void {
  if (!field) return void openDropped([...files]);
  // The input itself is hidden behind its button, so a drop would miss it.
  field.files = files;
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      const { type, dataTransfer, relatedTarget } = event;
      const target = event.target instanceof Element ? event.target : undefined;
      const hasFiles = dataTransfer?.types.includes('Files') === true;
      if (!hasFiles && target?.closest('input, textarea, .code-editor')) return;
      // Left alone, a file or a link would take the place of the page.
      event.preventDefault();
      if (!hasFiles) return;
      event.stopPropagation();
      const field = target?.closest('.file-field')?.querySelector<HTMLInputElement>('[type=file]') ?? undefined;
      if (type !== 'dragleave') setOver(type !== 'drop' && !field);
      else if (!relatedTarget) setOver(false);
      if (type === 'drop') drop(dataTransfer.files, field);
    };
    const ending = new AbortController();
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { capture: true, signal: ending.signal });
    return () => ending.abort();
  }, []);
  if (!isOver) return undefined;
  return (
    <div className="drop-zone" role="status">
      <div className="stack">
        <FolderOpen />
        <h2>{bridge.pathOf ? 'Drop to open' : 'Open it by its path'}</h2>
        <p className="dim">{bridge.pathOf ? 'Captures, HAR files and logs. Opening a file runs nothing.' : NO_PATH}</p>
      </div>
    </div>
  );
}
