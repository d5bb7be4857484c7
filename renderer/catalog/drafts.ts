/** What has been typed into each form. A server's drafts are saved; those of a past capture last as long as the window. */
import { useEffect } from 'react';
import { create } from 'zustand';
import { argumentsOf, type Draft, EMPTY_DRAFT, type FormDraft, type TextValue } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import type { Selected } from '../session/session.ts';
import { attempt, showToast } from '../store.ts';

const MAX_KEPT_FILE_LENGTH = 400_000;

export const COMPOSER = 'compose message';
export const promptDraftName = (name: string): string => `prompts/get ${name}`;

const useDrafts = create<Record<string, Draft>>(() => ({}));
const loads = new Map<string, Promise<void>>();

const keyOf = (owner: string, tool: string): string => `${owner}\n${tool}`;
const ownerOf = ({ server, path }: Selected): string => server?.id ?? path!;

async function fetchDrafts(id: string): Promise<void> {
  const saved = Object.entries(await api.loadDrafts(id)).map(
    ([tool, draft]) => [keyOf(id, tool), JSON.parse(draft) as Draft] as const,
  );
  // What was typed in the meantime wins.
  useDrafts.setState((typed) => ({ ...Object.fromEntries(saved), ...typed }));
}

const load = (id: string): Promise<void> => loads.get(id) ?? loads.set(id, fetchDrafts(id)).get(id)!;

export function useDraft(session: Selected, tool: string): Draft {
  const id = session.server?.id;
  useEffect(() => {
    if (id) attempt(load(id));
  }, [id]);
  return useDrafts((drafts) => drafts[keyOf(ownerOf(session), tool)] ?? EMPTY_DRAFT);
}

/** A draft is saved at each keystroke, and a chosen file can be chosen again. */
function withoutLargeFiles(_key: string, value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  return (value as Partial<TextValue>[]).filter((one) => !(one?.isFile && one.text!.length > MAX_KEPT_FILE_LENGTH));
}

export function setDraft(session: Selected, tool: string, draft: Draft): void {
  useDrafts.setState({ [keyOf(ownerOf(session), tool)]: draft });
  if (session.server) attempt(api.saveDraft(session.server.id, tool, JSON.stringify(draft, withoutLargeFiles)));
}

export const currentDraft = (session: Selected, name: string): Draft =>
  useDrafts.getState()[keyOf(ownerOf(session), name)] ?? EMPTY_DRAFT;

/** What was typed there can be had back. */
export async function replaceDraft(session: Selected, name: string, draft: Draft): Promise<void> {
  if (session.server) await load(session.server.id);
  const typed = currentDraft(session, name);
  setDraft(session, name, draft);
  const { json } = argumentsOf(typed);
  const replacement = argumentsOf(draft).json;
  if (json !== '{}' && json !== replacement)
    showToast({
      text: replacement === '{}' ? 'Cleared the form.' : "The form now holds this call's arguments.",
      undo: () => setDraft(session, name, typed),
    });
}

/** The draft of a form that has no JSON view. */
export function useFormDraft(session: Selected, name: string): [FormDraft, (draft: FormDraft) => void] {
  const draft = useDraft(session, name);
  return [draft.view === 'form' ? draft : EMPTY_DRAFT, (typed) => setDraft(session, name, typed)];
}
