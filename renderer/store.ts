/** What the window shows. The engine owns the data; this holds only ids, choices and versions. */
import { create } from 'zustand';
import type { AppEvent, AppState, Job, Selection } from '../shared/api.ts';
import type { RunPlace } from '../shared/api/calls.ts';
import { CANCELLED, type Work } from '../shared/api/work.ts';
import { messageOf } from '../shared/format.ts';
import { tryParse } from '../shared/json/value.ts';
import type { ServerSettings } from '../shared/servers/settings.ts';
import type { TAB_COMMANDS } from '../shared/shortcuts.ts';
import { api, bridge } from './api.ts';

export type CatalogTab = 'tools' | 'resources' | 'prompts';
export type Tab = keyof typeof TAB_COMMANDS;

/** The choices made for one server or capture: with each catalog tab, the entry that is open. */
export interface Place extends Partial<Record<CatalogTab, string>> {
  tab: Tab;
  filter: string;
  resultTab?: string;
  checkView?: string;
  /** The dock of breakpoints and faults is open. */
  showsRules?: boolean;
  /** The capture whose tools this one's are compared with. */
  against?: string;
  /** The run that a tool's result shows in place of its latest: one run's id, or the key of a saved call. */
  shownRun?: string;
  /** The composer's last message. */
  composed?: RunPlace;
}

/** The choices made within one capture's rows. */
export interface Cursor {
  row?: number;
  /** The other end of a selection of several rows. */
  anchor?: number;
  /** Undefined until the user says: then a live capture follows, and a saved one does not. */
  follow?: boolean;
  /** The row was asked for from elsewhere, and is not in view yet. */
  mustShow?: boolean;
}

export type OpenDialog =
  | { kind: 'server'; id?: string; settings?: ServerSettings }
  | { kind: 'secrets' | 'approve' | 'export' | 'watch'; id: string }
  | { kind: 'save-call'; id: string; tool: string; json: string }
  | { kind: 'rename' | 'trim' | 'export-capture' | 'mock'; path: string }
  | { kind: 'note'; path: string; row: number; note?: string }
  | { kind: 'listen'; url?: string }
  | { kind: 'cleanup' | 'open' | 'import' | 'palette' | 'search' | 'host-tap' | 'trash' | 'shortcuts' | 'about' };

interface Store {
  app: AppState;
  selection: Selection;
  places: Record<string, Place>;
  cursors: Record<string, Cursor>;
  /** Goes up whenever a capture changes. */
  versions: Record<string, number>;
  /** Goes up whenever a job gets further. */
  jobVersions: Partial<Record<Job, number>>;
  work?: Work[];
  unrecorded?: Extract<AppEvent, { type: 'unrecorded' }>;
  menuChoice?: Extract<AppEvent, { type: 'command' }>;
  dialog?: OpenDialog;
  toast?: { text: string; isNews?: boolean; undo?(): void };
}

const SELECTION_KEY = 'selection';
const NEW_PLACE: Place = { tab: 'timeline', filter: '' };
const NEW_CURSOR: Cursor = {};

export const useStore = create<Store>(() => ({
  // Nothing renders before connectStore has filled this in.
  app: undefined as unknown as AppState,
  selection: (tryParse(localStorage.getItem(SELECTION_KEY) ?? '') as Selection | undefined) ?? { kind: 'welcome' },
  places: {},
  cursors: {},
  versions: {},
  jobVersions: {},
}));

const { setState: set, getState: get } = useStore;

const keyOf = (selection: Selection): string =>
  selection.kind === 'server' ? selection.id : selection.kind === 'capture' ? selection.path : '';

export const usePlace = (): Place => useStore((store) => store.places[keyOf(store.selection)] ?? NEW_PLACE);
export const useCursor = (path: string): Cursor => useStore((store) => store.cursors[path] ?? NEW_CURSOR);

export const useJobVersion = (job: Job): number => useStore((store) => store.jobVersions[job] ?? 0);

export function setPlace(change: Partial<Place>): void {
  const { places, selection } = get();
  const place = places[keyOf(selection)] ?? NEW_PLACE;
  if (Object.entries(change).every(([key, value]) => place[key as keyof Place] === value)) return;
  set({ places: { ...places, [keyOf(selection)]: { ...place, ...change } } });
}

export function setCursor(path: string, change: Partial<Cursor>): void {
  const ended = 'row' in change ? { anchor: undefined } : {};
  set(({ cursors }) => ({ cursors: { ...cursors, [path]: { ...cursors[path], ...ended, ...change } } }));
}

/** A capture is shown under its server, if that is selected, and otherwise on its own. */
function selectionOf({ app, selection }: Store, path: string): Selection {
  const isShown = app.servers.some(({ id, capture }) => id === keyOf(selection) && capture === path);
  return isShown ? selection : { kind: 'capture', path };
}

export const useFilterOf = (path: string): string =>
  useStore((store) => store.places[keyOf(selectionOf(store, path))]?.filter ?? '');

export function showTimeline(path: string, change: Partial<Place> = {}): void {
  select(selectionOf(get(), path));
  setPlace({ tab: 'timeline', ...change });
}

export function showRow(path: string, row: number): void {
  showTimeline(path);
  setCursor(path, { row, follow: false, mustShow: true });
}

export function select(selection: Selection): void {
  localStorage.setItem(SELECTION_KEY, JSON.stringify(selection));
  set({ selection });
}

export const openDialog = (dialog: OpenDialog): void => set({ dialog });
export const closeDialog = (): void => set({ dialog: undefined });
export const showToast = (toast: Store['toast']): void => set({ toast });
export const showProblem = (text: string): void => showToast({ text, isNews: text === CANCELLED });

export function undoToast(): void {
  const { toast } = get();
  showToast(undefined);
  toast?.undo?.();
}

/** Runs an action whose failure has no better place to be shown. */
export function attempt(action: Promise<unknown>): void {
  action.catch((error: unknown) => showProblem(messageOf(error)));
}

async function takeRequest(): Promise<void> {
  const { select: selection, error } = await api.takeRequest();
  if (selection) select(selection);
  if (error) showProblem(error);
}

function receive(event: AppEvent): void {
  if (event.type === 'state') set({ app: event.state });
  else if (event.type === 'capture')
    set(({ versions }) => ({ versions: { ...versions, [event.path]: (versions[event.path] ?? 0) + 1 } }));
  else if (event.type === 'progress')
    set(({ jobVersions: old }) => ({ jobVersions: { ...old, [event.job]: (old[event.job] ?? 0) + 1 } }));
  else if (event.type === 'work') set({ work: event.work });
  else if (event.type === 'request') attempt(takeRequest());
  else if (event.type === 'command') set({ menuChoice: event });
  else if (event.type === 'problem') showProblem(event.text);
  else set({ unrecorded: event });
}

export async function connectStore(): Promise<void> {
  bridge.subscribe(receive);
  // A large file that was named at start-up is imported in view, where it can be cancelled.
  const importing = new Promise<void>((resolve) => bridge.subscribe(({ type }) => type === 'work' && resolve()));
  await Promise.all([Promise.race([takeRequest(), importing]), api.state().then((app) => set({ app }))]);
}
