import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { describeUsage } from '../../shared/agent/conversation.ts';
import type { AgentEntry, ToolChoice } from '../../shared/api/agent.ts';
import { plural } from '../../shared/format.ts';
import { api } from '../api.ts';
import { currentDraft, setDraft, useDraft } from '../catalog/drafts.ts';
import type { Session } from '../session/session.ts';
import { attempt, useStore } from '../store.ts';
import { isShortcut, MODIFIER } from '../ui/keys.ts';
import { Empty } from '../ui/note.tsx';
import { Entry } from './entries.tsx';
import { readyAmong } from './tool-picker.tsx';
import { type ShownRun, useRun } from './use-run.ts';

const PROMPT = 'agent prompt';
const NEAR_END = 40;

function totalOf(entries: AgentEntry[]): string {
  const turns = entries.filter((entry) => entry.kind === 'turn');
  const counted = turns.flatMap(({ usage }) => usage ?? []);
  const sum = (side: 'input' | 'output'): number => counted.reduce((total, usage) => total + usage[side], 0);
  const usage = counted.length > 0 ? { input: sum('input'), output: sum('output') } : undefined;
  const isPartial = usage && turns.some((turn) => turn.state === 'done' && !turn.usage);
  const calls = entries.filter(({ kind }) => kind === 'call');
  return `${plural(turns.length, 'turn')} · ${plural(calls.length, 'call')} · ${isPartial ? 'at least ' : ''}${describeUsage(usage)}`;
}

/** Later calls of its turn may have pushed it out of view. The card takes the focus, so that a second Enter approves nothing. */
function showWaitingCall(): void {
  document.querySelector<HTMLElement>('.agent-call[data-state="needs approval"]')?.focus();
}

/** Follows the end, until the user scrolls away from it. */
function Log({ owner, run }: { owner: string; run: ShownRun }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    const log = element.current!;
    const observer = new ResizeObserver(() => follows.current && log.scrollTo(0, log.scrollHeight));
    for (const box of [log, log.firstElementChild!]) observer.observe(box);
    return () => observer.disconnect();
  }, []);
  const lastTop = useRef(0);
  const scrolled = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END;
    if (isAtEnd || scrollTop < lastTop.current) follows.current = isAtEnd;
    lastTop.current = scrollTop;
  };
  return (
    <div
      ref={element}
      className="body"
      role="log"
      tabIndex={0}
      aria-label="Conversation"
      aria-busy={run.isRunning}
      onScroll={({ currentTarget }) => scrolled(currentTarget)}
    >
      <div className="stack agent-log">
        {run.entries.map((entry, index) => (
          <Entry key={index} owner={owner} index={index} entry={entry} />
        ))}
      </div>
    </div>
  );
}

export function Conversation({
  session,
  owner,
  choice,
}: {
  session: Session;
  owner: string;
  choice: ToolChoice;
}): ReactNode {
  const run = useRun(owner);
  const draft = useDraft(session, PROMPT);
  const servers = readyAmong(
    useStore(({ app }) => app.servers),
    choice,
  );
  if (!run) return undefined;
  const prompt = draft.view === 'json' ? draft.text : '';
  const type = (text: string): void => setDraft(session, PROMPT, { view: 'json', text });
  const isContinuing = run.canContinue && !prompt.trim();
  const canSend = !run.isRunning && servers.length > 0 && (isContinuing || prompt.trim() !== '');
  const send = async (): Promise<void> => {
    await api.promptAgent(owner, prompt, { ...choice, servers });
    if (currentDraft(session, PROMPT) === draft) type('');
  };
  const waiting = run.entries.filter((entry) => entry.kind === 'call' && entry.state === 'needs approval').length;
  const hint = servers.length === 0 ? 'Tick a running server first.' : `${MODIFIER}+Enter sends.`;
  return (
    <div className="pane">
      {run.entries.length > 0 ? (
        <>
          <div className="bar line">
            <span className="dim grow clipped" role="group" aria-label="Total">
              {totalOf(run.entries)}
            </span>
            <button className="button" disabled={run.isRunning} onClick={() => attempt(api.clearAgent(owner))}>
              New conversation
            </button>
          </div>
          <Log key={run.conversation} owner={owner} run={run} />
        </>
      ) : (
        <Empty title="See what a model does with these tools">
          Ask for something that a user would. The model is sent your message, the ticked tools and their results.
        </Empty>
      )}
      <div className="agent-composer stack">
        <textarea
          className="field"
          aria-label="Message"
          placeholder={run.entries.length > 0 ? 'A follow-up' : 'What should the model do?'}
          value={prompt}
          onChange={({ target }) => type(target.value)}
          onKeyDown={(event) => isShortcut(event, 'Enter') && canSend && attempt(send())}
        />
        <div className="line">
          <button className="button primary" disabled={!canSend} onClick={() => attempt(send())}>
            {isContinuing ? 'Continue' : 'Send'}
          </button>
          <button className="button" disabled={!run.isRunning} onClick={() => attempt(api.stopAgent(owner))}>
            Stop the run
          </button>
          {waiting > 0 ? (
            <button className="link small" onClick={showWaitingCall}>
              <span className="warning">{plural(waiting, 'call')} to decide on</span>
            </button>
          ) : (
            <span className="dim small">{hint}</span>
          )}
        </div>
      </div>
    </div>
  );
}
