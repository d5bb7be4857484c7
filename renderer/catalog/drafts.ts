/** What has been typed into each form. A server's drafts are saved; those of a past capture last as long as the window. */
import { useEffect } from 'react';
import { create } from 'zustand';
import type { RowDetail } from '../../shared/capture/view.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { compact, indent } from '../../shared/json/write.ts';
import { fieldsOf } from '../../shared/schema/fields.ts';
import { argumentsOf, type Draft, EMPTY_DRAFT, type Entry, inView } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { attempt, setPlace, showToast } from '../store.ts';

const useDrafts = create<Record<string, Draft>>(() => ({}));
const loaded = new Set<string>();

const keyOf = (owner: string, tool: string): string => `${owner}\n${tool}`;
const ownerOf = ({ server, path }: Session): string => server?.id ?? path;

async function load(id: string): Promise<void> {
  if (loaded.has(id)) return;
  loaded.add(id);
  const saved = Object.entries(await api.loadDrafts(id)).map(
    ([tool, draft]) => [keyOf(id, tool), JSON.parse(draft) as Draft] as const,
  );
  // What was typed in the meantime wins.
  useDrafts.setState((typed) => ({ ...Object.fromEntries(saved), ...typed }));
}

export function useDraft(session: Session, tool: string): Draft {
  const id = session.server?.id;
  useEffect(() => {
    if (id) attempt(load(id));
  }, [id]);
  return useDrafts((drafts) => drafts[keyOf(ownerOf(session), tool)] ?? EMPTY_DRAFT);
}

export function setDraft(session: Session, tool: string, draft: Draft): void {
  useDrafts.setState({ [keyOf(ownerOf(session), tool)]: draft });
  if (session.server) attempt(api.saveDraft(session.server.id, tool, JSON.stringify(draft)));
}

/** Fills a tool's form with the arguments of a recorded call. */
export async function openInForm(
  session: Session,
  { tool, entry, arguments: values }: NonNullable<RowDetail['call']>,
): Promise<void> {
  const { path } = session;
  const json = values ? (await api.text(path, { entry, from: values.start, length: values.length })).text : '{}';
  const index = (await api.catalog(path, 'tools')).findIndex(({ name }) => name === tool);
  if (index < 0) throw new Error(`The server does not list ${tool}, so it has no form.`);
  const schema = JsonSpan.of((await api.definition(path, 'tools', index))!).get('inputSchema');
  if (session.server) await load(session.server.id);
  const typed = useDrafts.getState()[keyOf(ownerOf(session), tool)];
  const asJson: Draft = { view: 'json', text: indent(json) };
  setDraft(session, tool, inView(asJson, 'form', fieldsOf(schema)) ?? asJson);
  setPlace({ tab: 'tools', tools: tool });
  if (typed && argumentsOf(typed).json !== compact(json))
    showToast({
      text: `The form of ${tool} now holds this call's arguments.`,
      undo: () => setDraft(session, tool, typed),
    });
}

/** The draft of a form that has no JSON view. */
export function useEntries(session: Session, name: string): [Entry[], (entries: Entry[]) => void] {
  const draft = useDraft(session, name);
  return [draft.view === 'form' ? draft.entries : [], (entries) => setDraft(session, name, { view: 'form', entries })];
}
