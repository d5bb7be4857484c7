import { StickyNote } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { MAX_NOTE_LENGTH } from '../../shared/api/documents.ts';
import type { Row } from '../../shared/capture/view.ts';
import { escapeControls, formatCount, messageOf } from '../../shared/format.ts';
import { api } from '../api.ts';
import { attempt, showToast } from '../store.ts';
import { isShortcut, MODIFIER } from '../ui/keys.ts';
import { Alert } from '../ui/note.tsx';

/** A note that is being written waits here while the user looks at other rows. */
const useDrafts = create<Record<string, string | undefined>>(() => ({}));

export function RowNote({ path, row: { id, note } }: { path: string; row: Row }): ReactNode {
  const key = `${id} ${path}`;
  const draft = useDrafts((drafts) => drafts[key]);
  const [problem, setProblem] = useState<string>();
  const section = useRef<HTMLElement>(null);
  const write = (text: string | undefined): void => useDrafts.setState({ [key]: text });
  const switchTo = (text: string | undefined): void => {
    flushSync(() => write(text));
    setProblem(undefined);
    section.current?.querySelector<HTMLElement>('textarea, button')?.focus();
  };
  const save = (text: string): void => {
    if (text.length > MAX_NOTE_LENGTH)
      return setProblem(`A note holds up to ${formatCount(MAX_NOTE_LENGTH)} characters.`);
    if (text.trim() === (note ?? '')) return switchTo(undefined);
    api.setNote(path, id, text).then(
      () => {
        switchTo(undefined);
        if (note && !text.trim())
          showToast({ text: 'Removed the note.', undo: () => attempt(api.setNote(path, id, note)) });
      },
      (error: unknown) => setProblem(messageOf(error)),
    );
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isShortcut(event, 'Enter')) save(draft!);
    if (event.key === 'Escape' && draft === (note ?? '')) switchTo(undefined);
  };

  return (
    <section ref={section} className="row-note stack" aria-label="Note">
      {draft === undefined ? (
        <>
          {note && <p className="prose">{escapeControls(note)}</p>}
          <div className="line">
            <button className="link line" onClick={() => switchTo(note ?? '')}>
              <StickyNote />
              {note ? 'Edit note' : 'Add a note'}
            </button>
            <span className="grow" />
            {note && (
              <button className="link" onClick={() => save('')}>
                Remove note
              </button>
            )}
          </div>
        </>
      ) : (
        <>
          <textarea
            className="field"
            aria-label="Note text"
            placeholder="It is saved in the capture file, for whoever opens it."
            value={draft}
            onChange={({ target }) => write(target.value)}
            onKeyDown={onKeyDown}
          />
          <div className="line">
            <button className="button primary" title={`${MODIFIER} Enter`} onClick={() => save(draft)}>
              Save note
            </button>
            <button className="button" onClick={() => switchTo(undefined)}>
              Cancel
            </button>
          </div>
        </>
      )}
      <Alert text={problem} />
    </section>
  );
}
