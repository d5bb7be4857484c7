/** The layout of every editor: a bar that ends in the button that sends, the form, and the result beside them. */
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { useOffered } from '../palette/offered.ts';
import type { Session } from '../session/session.ts';
import { useStore } from '../store.ts';
import { isShortcut, MODIFIER } from '../ui/keys.ts';
import { Split } from '../ui/split.tsx';

function obstacleOf({ server }: Session): string | undefined {
  if (!server) return 'This is a past capture. Start its server to send a request.';
  if (server.state === 'ready') return undefined;
  return server.state === 'starting'
    ? 'The server is starting…'
    : 'The server is not connected. Start it to send a request; the form is kept.';
}

/** Ctrl+Enter also presses it. */
function SendButton({ name, disabled, onSend }: { name: string; disabled: boolean; onSend(): void }): ReactNode {
  useOffered(disabled ? [] : [[`${name} what the form holds`, onSend]]);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isElsewhere = useStore.getState().dialog || (event.target as Element).closest('.ask-dock');
    if (!isShortcut(event, 'Enter') || event.repeat || isElsewhere) return;
    event.preventDefault();
    event.stopPropagation();
    if (!disabled) onSend();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener, true);
    return () => removeEventListener('keydown', listener, true);
  }, []);
  return (
    <button
      className="button primary"
      aria-keyshortcuts="Control+Enter Meta+Enter"
      disabled={disabled}
      onClick={onSend}
    >
      {name}{' '}
      <kbd className="run-keys" aria-hidden>
        {MODIFIER} ↵
      </kbd>
    </button>
  );
}

interface EditorFrameProps {
  session: Session;
  bar: ReactNode;
  /** `isReady` is about the form. Whether the server can take a request is seen to here. */
  send: { name: string; isReady: boolean; run(): void };
  result: ReactNode;
  /** An app is laid out for a phone's width at least. */
  hasApp?: boolean;
  children: ReactNode;
}

export function EditorFrame({ session, bar, send, result, hasApp, children }: EditorFrameProps): ReactNode {
  const obstacle = obstacleOf(session);
  const editor = (
    <section className="pane" aria-label="Arguments">
      <div className="bar line wrap editor-bar">
        {bar}
        <SendButton name={send.name} disabled={obstacle !== undefined || !send.isReady} onSend={send.run} />
      </div>
      {obstacle && <p className="bar dim">{obstacle}</p>}
      {children}
    </section>
  );
  return (
    <Split
      id="editor"
      panes={[
        { name: 'form', minSize: 280, content: editor },
        { name: 'result', size: '45%', minSize: hasApp ? 330 : 200, content: result },
      ]}
    />
  );
}
