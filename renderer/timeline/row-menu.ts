import { exactTerm } from '../../shared/capture/filter.ts';
import type { Row, RowDetail } from '../../shared/capture/view.ts';
import { copyText } from '../actions.ts';
import { api } from '../api.ts';
import { openRequest } from '../catalog/open-request.ts';
import { wholeText } from '../detail/part-view.tsx';
import type { Session } from '../session/session.ts';
import { attempt, openDialog, setPlace } from '../store.ts';
import type { MenuAction } from '../ui/menu.tsx';

export function rowActions(session: Session, row: Row): MenuAction[] {
  const { path, overview } = session;
  const { id, kind, label, text, note } = row;
  const detail = (): Promise<RowDetail> => api.detail(path, id, -1);
  const partText = async (index: number): Promise<string> => {
    const part = (await detail()).parts[index];
    if (!part) throw new Error('This request has no reply.');
    return wholeText(path, part.entry);
  };
  const openInForm = async (): Promise<void> => {
    const { request } = await detail();
    if (request) await openRequest(session, request);
  };
  const filterBy = (field: 'method' | 'tool', name: string): MenuAction => [
    `Filter by the ${field} ${name}`,
    () => setPlace({ filter: exactTerm(field, name) }),
  ];
  const isRequest = kind === 'request';
  const isOurs = isRequest && row.from === 'client';
  const actions: (MenuAction | false)[] = [
    isOurs && ['Open in its form', () => attempt(openInForm())],
    [isRequest ? 'Copy the request' : 'Copy the text', () => copyText(partText(0))],
    isRequest && row.duration !== undefined && ['Copy the reply', () => copyText(partText(1))],
    isOurs && overview.header.target?.transport === 'http' && ['Copy as curl', () => copyText(api.curl(path, id))],
    (isRequest || kind === 'notification') && filterBy('method', label),
    label === 'tools/call' && text !== '' && filterBy('tool', text),
    [note ? 'Edit the note…' : 'Add a note…', () => openDialog({ kind: 'note', path, row: id, note })],
    ['Trim…', () => openDialog({ kind: 'trim', path })],
  ];
  return actions.filter((action) => action !== false);
}
