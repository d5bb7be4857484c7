import { type ReactNode, useEffect, useState } from 'react';
import { clip, escapeControls, oneLine } from '../../shared/format.ts';
import type { Question, Verdict } from './app-state.ts';

/** An app chooses when its question appears, so a click that was meant for something else must not answer it. */
const SETTLE_MS = 400;
const SHOWN_LENGTH = 50_000;

export function AppQuestion({ question, more }: { question: Question; more: number }): ReactNode {
  const [isSettled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  const isCall = 'tool' in question;
  const choices: [Verdict, string][] = isCall
    ? [
        ['once', 'Allow once'],
        ['always', 'Always for this tool'],
      ]
    : [['once', 'Open the link']];
  return (
    <section className="app-question stack" aria-label="The app asks" aria-live="polite">
      <h3>
        {isCall
          ? `The app wants to call ${oneLine(question.tool, 200)}, which is not marked read-only`
          : `The app wants to open a link to ${new URL(question.link).host}`}
        {more > 0 && <span className="dim"> · {more} more waiting</span>}
      </h3>
      <pre className="field sent">
        {escapeControls(clip(isCall ? question.arguments : question.link, SHOWN_LENGTH))}
      </pre>
      <div className="line wrap">
        {choices.map(([verdict, label]) => (
          <button
            key={verdict}
            className={verdict === 'once' ? 'button primary' : 'button'}
            disabled={!isSettled}
            onClick={() => question.answer(verdict)}
          >
            {label}
          </button>
        ))}
        <button className="button" onClick={() => question.answer('no')}>
          Refuse
        </button>
      </div>
    </section>
  );
}
