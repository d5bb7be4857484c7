/** What the editors of tools, resources, prompts and raw messages have in common. */
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { CatalogItem, ListName } from '../../shared/protocol/catalog.ts';
import { type FormDraft, textsOf } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import type { Suggest } from '../form/context.ts';
import { useOffered } from '../palette/offered.ts';
import { serverOffers, type Session } from '../session/session.ts';
import { useStore } from '../store.ts';
import { JsonText } from '../ui/json-text.tsx';
import { isShortcut, MODIFIER } from '../ui/keys.ts';
import { Note } from '../ui/note.tsx';
import { Split } from '../ui/split.tsx';
import { useLatest } from '../ui/use-latest.ts';
import { useQuery } from '../use-query.ts';
import { Description } from './description.tsx';

export type ListedItem = CatalogItem & { list: ListName; index: number };

export interface EditorProps {
  session: Session;
  item: ListedItem;
}

export function useDefinition({ session: { path }, item }: EditorProps): string | undefined {
  return useQuery(() => api.definition(path, item.list, item.index), [path, item]).value ?? undefined;
}

export function obstacleOf({ server }: Session): string | undefined {
  if (!server) return 'This is a past capture. Start its server to send a request.';
  if (server.state === 'ready') return undefined;
  return server.state === 'starting'
    ? 'The server is starting…'
    : 'The server is not connected. Start it to send a request; the form is kept.';
}

/** Completions for a prompt's arguments or a template's variables, given what the other fields hold. */
export function useCompletions({ server, overview }: Session, ref: object, draft: FormDraft): Suggest | undefined {
  const version = overview.identity?.protocolVersion ?? '';
  const suggest = useLatest((name: string, value: string) => {
    const { [name]: _typed, ...others } = textsOf(draft);
    const context = version >= '2025-06-18' ? { arguments: others } : undefined;
    return api.complete(server!.id, JSON.stringify({ ref, argument: { name, value }, context }));
  });
  // The first revision has completions, but no capability for them.
  return server?.state === 'ready' && (serverOffers(overview, 'completions') || version === '2024-11-05')
    ? suggest
    : undefined;
}

/** The button that sends, which Ctrl+Enter also presses. */
export function SendButton({ name, disabled, onSend }: { name: string; disabled: boolean; onSend(): void }): ReactNode {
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

export function EditorFrame({
  session,
  bar,
  result,
  hasApp,
  children,
}: {
  session: Session;
  bar: ReactNode;
  result: ReactNode;
  /** An app is laid out for a phone's width at least. */
  hasApp?: boolean;
  children: ReactNode;
}): ReactNode {
  const obstacle = obstacleOf(session);
  const editor = (
    <section className="pane" aria-label="Arguments">
      <div className="bar line wrap editor-bar">{bar}</div>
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

export function About({ item: { problems, description } }: { item: CatalogItem }): ReactNode {
  return (
    <>
      {problems.length > 0 && (
        <Note
          note={{
            severity: 'warning',
            title: 'This entry is not valid, and a host may drop the whole list over it',
            evidence: [['Problems', problems.join('\n')]],
          }}
        />
      )}
      {description && <Description text={description.trim()} />}
    </>
  );
}

export function Preview({
  title = 'Will be sent',
  json,
  problem,
  actions,
}: {
  actions?: ReactNode;
  title?: string;
  json?: string;
  problem?: string;
}): ReactNode {
  return (
    <div className="labelled">
      <div className="line">
        <h3 className="heading grow">{title}</h3>
        {actions}
      </div>
      <pre className="field sent" role="status" aria-label={title} tabIndex={0}>
        {json === undefined ? <span className="error">{problem}</span> : <JsonText json={json} />}
      </pre>
    </div>
  );
}
