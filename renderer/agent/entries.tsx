import { memo, type ReactNode, useDeferredValue } from 'react';
import { describeUsage, isCutOff } from '../../shared/agent/conversation.ts';
import type { AgentEntry, TurnEntry } from '../../shared/api/agent.ts';
import { escapeControls, oneLine } from '../../shared/format.ts';
import { LongText } from '../ui/long-text.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Note } from '../ui/note.tsx';
import { CallCard } from './call-card.tsx';
import { Problem, Waits } from './parts.tsx';

/** A list or a table is parsed whole, which for a longer one would stall the window. */
const MARKDOWN_LENGTH = 20_000;
/** How the chat templates of open models mark a call. */
const CALL_MARK = /<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>/;

function statusOf({ state, picking, stopReason, usage }: TurnEntry): string {
  if (state === 'streaming') return picking ? `writing the arguments of ${oneLine(picking, 100)}…` : 'working…';
  if (state === 'done') return `${oneLine(stopReason ?? '', 60)} · ${describeUsage(usage)}`;
  return `${state}, and left out of the conversation`;
}

function Turn({ turn }: { turn: TurnEntry }): ReactNode {
  const { number, model, state, thinking, waits, stopReason, picking, problem } = turn;
  // A burst of text is then parsed in slices.
  const text = useDeferredValue(turn.text);
  return (
    <section className="agent-turn stack" aria-label={`Turn ${number}`}>
      <div className="line small">
        <h3 className="heading">Turn {number}</h3>
        <span className="dim grow clipped">{oneLine(model, 100)}</span>
        <span className="dim">{statusOf(turn)}</span>
      </div>
      <Waits waits={waits} isLive={state === 'streaming'} />
      {thinking && (
        <details className="dim">
          <summary className="small">Thinking</summary>
          <LongText text={thinking} />
        </details>
      )}
      {text && (text.length > MARKDOWN_LENGTH ? <LongText text={text} /> : <Markdown text={text} />)}
      {state === 'done' && picking === undefined && !turn.text.trim() && !isCutOff(stopReason) && (
        <Note
          note={{
            severity: 'warning',
            title: 'The model gave no text and picked no tool',
            fix: 'Press Continue to ask again, or add a message.',
          }}
        />
      )}
      {state === 'done' && picking === undefined && CALL_MARK.test(text) && (
        <Note
          note={{
            severity: 'warning',
            title: 'The model wrote a call as text, so none was made',
            fix: "Turn on the endpoint's tool-call parser for this model, or choose a model that it can parse.",
          }}
        />
      )}
      {state === 'done' && isCutOff(stopReason) && (
        <Note
          note={{
            severity: 'warning',
            title: 'The reply was cut off',
            fix: 'Raise the max tokens in the model settings, or start a new conversation if this one fills the context.',
          }}
        />
      )}
      {problem && <Problem title="The turn failed" text={problem} />}
    </section>
  );
}

export const Entry = memo(function Entry({
  owner,
  index,
  entry,
}: {
  owner: string;
  index: number;
  entry: AgentEntry;
}): ReactNode {
  if (entry.kind === 'turn') return <Turn turn={entry} />;
  if (entry.kind === 'call') return <CallCard owner={owner} index={index} call={entry} />;
  if (entry.kind === 'notice') return <Note note={{ severity: 'warning', title: entry.text }} />;
  return <p className="agent-prompt prose">{escapeControls(entry.text)}</p>;
});
