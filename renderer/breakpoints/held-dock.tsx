import { type ReactNode, useState } from 'react';
import type { GateEntry, GateRequest, HeldFrame, HeldText } from '../../shared/api/breakpoints.ts';
import { opposite } from '../../shared/capture/pairing.ts';
import { formatBytes, messageOf, oneLine, plural } from '../../shared/format.ts';
import { syntaxProblem } from '../../shared/json/value.ts';
import { api } from '../api.ts';
import { attempt } from '../store.ts';
import { useQuery } from '../use-query.ts';

/** What was typed, by gate and frame, so that a look at another frame or server loses none of it. */
const drafts = new Map<string, Draft>();

interface Draft {
  edited?: string;
  answer?: string;
  isAnswering?: boolean;
}

function Editor({ gateKey, frame, held }: { gateKey: string; frame: HeldFrame; held: HeldText }): ReactNode {
  const { id, from, isRequest } = frame;
  const draftKey = `${gateKey} ${id}`;
  const [draft, setDraft] = useState(drafts.get(draftKey) ?? {});
  const [problem, setProblem] = useState<string>();
  const { edited = held.text, answer = held.answer, isAnswering } = draft;
  const text = isAnswering ? answer : edited;
  const change = (part: Draft): void => {
    drafts.set(draftKey, { ...draft, ...part });
    setDraft({ ...draft, ...part });
    setProblem(undefined);
  };
  const action = (name: string, request: GateRequest, isPrimary?: boolean, disabled?: boolean): ReactNode => (
    <button
      className={`button ${isPrimary ? 'primary' : ''}`}
      disabled={disabled}
      onClick={() =>
        api.controlGate(gateKey, request).then(
          () => drafts.delete(draftKey),
          (error: unknown) => setProblem(messageOf(error)),
        )
      }
    >
      {name}
    </button>
  );
  const isLocked = held.isClipped && !isAnswering;
  const isEdited = edited !== held.text;
  const hint = (): string | undefined => {
    if (isLocked) return 'This frame is too large to edit, and only its beginning is shown.';
    if (syntaxProblem(text)) return 'This is not valid JSON. It is sent all the same.';
    return isAnswering ? `The ${opposite(from)} never sees the request.` : undefined;
  };
  return (
    <div className="held-editor grow">
      <textarea
        className="field mono"
        aria-label={isAnswering ? 'Your answer' : 'Held frame'}
        spellCheck={false}
        readOnly={isLocked}
        value={text}
        onChange={({ target }) => change(isAnswering ? { answer: target.value } : { edited: target.value })}
      />
      <div className="line">
        {isAnswering ? (
          action('Send answer', { do: 'answer', id, text }, true)
        ) : (
          <>
            {action('Forward', { do: 'forward', id }, !isEdited)}
            {action('Forward edited', { do: 'edit', id, text }, isEdited, !isEdited)}
            {action('Drop', { do: 'drop', id })}
          </>
        )}
        {isRequest && (
          <button className="button" onClick={() => change({ isAnswering: !isAnswering })}>
            {isAnswering ? 'Back to the request' : 'Answer'}
          </button>
        )}
        <span className={`grow ${problem ? 'error' : 'dim'}`} role={problem && 'alert'}>
          {problem ?? hint()}
        </span>
      </div>
    </div>
  );
}

export function HeldDock({ gate: { key, held } }: { gate: GateEntry }): ReactNode {
  const [chosen, setChosen] = useState<number>();
  const frame = held.find(({ id }) => id === chosen) ?? held[0]!;
  const { value: read } = useQuery(
    async () => ({ id: frame.id, text: await api.controlGate(key, { do: 'read', id: frame.id }) }),
    [key, frame.id],
  );
  return (
    <section className="held-dock side" aria-label="Held frames">
      <div className="line">
        <h2 role="alert">{plural(held.length, 'frame')} held</h2>
        <span className="dim grow clipped">Other frames keep flowing.</span>
        <button className="button" onClick={() => attempt(api.controlGate(key, { do: 'release' }))}>
          Release all
        </button>
      </div>
      <div className="held-panes">
        <ul>
          {held.map(({ id, from, what, size }) => (
            <li key={id}>
              <button aria-current={id === frame.id} onClick={() => setChosen(id)}>
                <span className="clipped">{oneLine(what.replace(/^the r/, 'R'), 200)}</span>
                <small className="dim">
                  From the {from} · {formatBytes(size)}
                </small>
              </button>
            </li>
          ))}
        </ul>
        {read?.id === frame.id && read.text && <Editor key={frame.id} gateKey={key} frame={frame} held={read.text} />}
      </div>
    </section>
  );
}
