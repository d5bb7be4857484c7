/** Puts a recorded request back where it can be changed and sent again. */
import type { RunPlace } from '../../shared/api/calls.ts';
import type { RowDetail } from '../../shared/capture/view.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { indent, objectOf } from '../../shared/json/write.ts';
import type { ListName } from '../../shared/protocol/catalog.ts';
import { draftFrom } from '../../shared/schema/form.ts';
import { rowOfCall } from '../actions.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { setPlace } from '../store.ts';
import { COMPOSER, promptDraftName, replaceDraft } from './drafts.ts';

type Request = NonNullable<RowDetail['request']>;

/** Tapline writes these anew for each request. */
const IS_OWN_META = /^(?:progressToken$|io\.modelcontextprotocol\/)/;

function withoutOwnMeta(params: JsonSpan): string {
  if (params.type !== 'object') return params.raw;
  const kept = params.members.flatMap((member): [string, string][] => {
    if (member.key !== '_meta') return [[member.key!, member.raw]];
    const meta = member.members.filter(({ key }) => !IS_OWN_META.test(key!));
    return meta.length > 0 ? [['_meta', objectOf(meta.map(({ key, raw }) => [key!, raw]))]] : [];
  });
  return objectOf(kept);
}

export async function openRequest(
  session: Session,
  { method, entry, params: range }: Request,
  path: string = session.path,
): Promise<void> {
  const params = JsonSpan.of(range ? (await api.text(path, { entry, ...range })).text : '{}');
  const name = params.get('name')?.string ?? '';
  const uri = params.get('uri')?.string;
  const draft = draftFrom(params.get('arguments')?.raw ?? '{}');
  const isListed = async (list: ListName): Promise<boolean> =>
    (await api.catalog(session.path, list)).some((item) =>
      list === 'resources' ? item.hint === uri : item.name === name,
    );

  if (method === 'tools/call' && (await isListed('tools'))) {
    await replaceDraft(session, name, draft);
    setPlace({ tab: 'tools', tools: name });
  } else if (method === 'prompts/get' && draft.view === 'form' && (await isListed('prompts'))) {
    await replaceDraft(session, promptDraftName(name), draft);
    setPlace({ tab: 'prompts', prompts: name });
  } else if (method === 'resources/read' && (await isListed('resources'))) {
    setPlace({ tab: 'resources', resources: uri });
  } else {
    await compose(session, method, withoutOwnMeta(params));
  }
}

async function compose(session: Session, method: string, params: string): Promise<void> {
  if (!session.server) throw new Error('This request has no form. Start its server, and it opens in Compose.');
  await replaceDraft(session, COMPOSER, draftFrom(JSON.stringify({ method, Method: indent(params) })));
  setPlace({ tab: 'compose' });
}

/** A linked resource need not be listed, so it is read in the composer. */
export async function readLink(session: Session, uri: string): Promise<void> {
  const request = { method: 'resources/read', params: JSON.stringify({ uri }) };
  await compose(session, request.method, request.params);
  setPlace({ composed: { capture: session.path, t: await api.send(session.server!.id, request) } });
}

export async function openRun(session: Session, run: RunPlace): Promise<void> {
  const { request } = await api.detail(run.capture, await rowOfCall(run), -1);
  if (request) await openRequest(session, request, run.capture);
}
