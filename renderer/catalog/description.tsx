import { type ReactNode, useState } from 'react';
import { clip, escapeControls } from '../../shared/format.ts';

const SHORT_LENGTH = 200;
const SHORT_LINES = 4;
const MAX_LENGTH = 20_000;

/** A long one starts folded, so that the form under it is in view. */
export function Description({ text }: { text: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const start = clip(text, SHORT_LENGTH).split('\n').slice(0, SHORT_LINES).join('\n');
  return (
    <p className="dim prose">
      {escapeControls(isOpen ? clip(text, MAX_LENGTH) : start)}{' '}
      {start !== text && (
        <button className="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </p>
  );
}
