import './long-text.css';
import type { ReactNode } from 'react';
import { escapeControls } from '../../shared/format.ts';

/** Ends at a line if it can, and else at a space. */
const PIECE = /[^]{1,4000}$|[^]{0,4000}\n|[^]{0,4000} |[^]{1,4000}/gu;

/** Plain text of any length, of which only the pieces in view are laid out. */
export function LongText({ text }: { text: string }): ReactNode {
  return (
    <div className="long-prose">
      {text.match(PIECE)?.map((piece, index) => (
        <p key={index} className="prose">
          {escapeControls(piece)}
        </p>
      ))}
    </div>
  );
}
