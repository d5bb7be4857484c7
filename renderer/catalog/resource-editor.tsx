import { type ReactNode, useMemo } from 'react';
import { messageOf, oneLine } from '../../shared/format.ts';
import { parseUriTemplate } from '../../shared/protocol/uri-template.ts';
import { textsOf } from '../../shared/schema/form.ts';
import { FormModel, textSchema } from '../../shared/schema/model.ts';
import { api } from '../api.ts';
import { Form } from '../form/form.tsx';
import { serverOffers } from '../session/session.ts';
import { attempt } from '../store.ts';
import { LocalJsonTree } from '../ui/json-tree.tsx';
import { useFormDraft } from './drafts.ts';
import { EditorFrame } from './editor-frame.tsx';
import { About, type EditorProps, Preview, useCompletions, useDefinition } from './editor-parts.tsx';
import { ResultPane } from './result-pane.tsx';

export function ResourceEditor({ session, item }: EditorProps): ReactNode {
  const { server, overview } = session;
  const address = item.hint ?? '';
  const definition = useDefinition({ session, item });
  const { template, model, problem } = useMemo(() => {
    try {
      const parsed = item.list === 'resourceTemplates' ? parseUriTemplate(address) : undefined;
      return {
        template: parsed,
        model: parsed && new FormModel(textSchema(parsed.variables.map((name) => ({ name })))),
      };
    } catch (error) {
      return { problem: messageOf(error) };
    }
  }, [address, item.list]);
  const [draft, setDraft] = useFormDraft(session, `resources/read ${address}`);
  const suggest = useCompletions(session, { type: 'ref/resource', uri: address }, draft);
  const uri = template?.expand(textsOf(draft)) ?? address;
  const read = (): void => attempt(api.send(server!.id, { method: 'resources/read', params: JSON.stringify({ uri }) }));
  const isSubscribed = server?.subscriptions.includes(uri) === true;

  const bar = (
    <>
      <h2 className="grow clipped">{oneLine(item.name ?? address, 200)}</h2>
      {serverOffers(overview, 'resources', 'subscribe') && (
        <button
          className="button"
          aria-pressed={isSubscribed}
          disabled={server?.state !== 'ready' || problem !== undefined}
          title="Read it again at each update"
          onClick={() => attempt(api.setSubscribed(server!.id, uri, !isSubscribed))}
        >
          Subscribe
        </button>
      )}
    </>
  );
  const result = (
    <ResultPane session={session} method="resources/read" subject={uri} emptyText="Press Read to see the contents." />
  );
  return (
    <EditorFrame
      session={session}
      bar={bar}
      send={{ name: 'Read', isReady: problem === undefined, run: read }}
      result={result}
    >
      <div className="body stack">
        <About item={item} />
        {model && <Form model={model} draft={draft} suggest={suggest} onChange={setDraft} />}
        <Preview title="Will be read" json={problem ? undefined : JSON.stringify(uri)} problem={problem} />
        {definition && (
          <div className="labelled">
            <h3 className="heading">As listed</h3>
            <LocalJsonTree label="As listed" json={definition} />
          </div>
        )}
      </div>
    </EditorFrame>
  );
}
