import { Fragment, type ReactNode } from 'react';
import type { Note as NoteData } from '../../shared/capture/view.ts';
import { escapeControls } from '../../shared/format.ts';

export function Note({
  note,
  actions,
  children,
}: {
  note: Partial<NoteData> & Pick<NoteData, 'severity' | 'title'>;
  /** Stand above the evidence, which can be long. */
  actions?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  const { severity, title, text, evidence = [], fix } = note;
  return (
    <div className="note" role="note" data-severity={severity}>
      <h3>{escapeControls(title)}</h3>
      {text && <p>{escapeControls(text)}</p>}
      {fix && <p className="fix">{escapeControls(fix)}</p>}
      {actions}
      {evidence.length > 0 && (
        <dl>
          {evidence.map(([label, fact], index) => (
            <Fragment key={index}>
              <dt>{label}</dt>
              <dd>
                <pre>{escapeControls(fact)}</pre>
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      {children}
    </div>
  );
}

export function Notes({ notes }: { notes: NoteData[] }): ReactNode {
  return notes.map((note, index) => <Note key={index} note={note} />);
}

/** What just went wrong, if anything did. A screen reader says it at once. */
export function Alert({ text, className = '' }: { text?: string; className?: string }): ReactNode {
  if (!text) return undefined;
  return (
    <p className={`error prose ${className}`} role="alert">
      {text}
    </p>
  );
}

export function Empty({
  title,
  children,
  action,
}: {
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}
