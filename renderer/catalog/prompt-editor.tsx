import { type ReactNode, useMemo } from 'react';
import { oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { objectOf } from '../../shared/json/write.ts';
import { textField } from '../../shared/schema/fields.ts';
import { argumentsOf } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import { attempt } from '../store.ts';
import { useEntries } from './drafts.ts';
import {
  About,
  EditorFrame,
  type EditorProps,
  obstacleOf,
  Preview,
  SendButton,
  useCompletions,
  useDefinition,
} from './editor-parts.tsx';
import { Form } from './form.tsx';
import { ResultPane } from './result-pane.tsx';

export function PromptEditor({ session, item }: EditorProps): ReactNode {
  const name = item.name ?? '';
  const definition = useDefinition({ session, item });
  const fields = useMemo(
    () =>
      (JsonSpan.of(definition ?? '{}').get('arguments')?.items ?? []).map((one) =>
        textField(one.get('name')?.string ?? '', one.get('required')?.raw === 'true', one.get('description')?.string),
      ),
    [definition],
  );
  const [entries, setEntries] = useEntries(session, `prompts/get ${name}`);
  const suggest = useCompletions(session, { type: 'ref/prompt', name }, entries);
  const { json = '{}' } = argumentsOf({ view: 'form', entries });
  const get = (): void =>
    attempt(
      api.send(session.server!.id, {
        method: 'prompts/get',
        params: objectOf([
          ['name', JSON.stringify(name)],
          ['arguments', json],
        ]),
      }),
    );
  const bar = (
    <>
      <h2 className="grow clipped">{oneLine(name, 200)}</h2>
      <SendButton name="Get" disabled={obstacleOf(session) !== undefined} onSend={get} />
    </>
  );
  return (
    <EditorFrame
      session={session}
      bar={bar}
      result={
        <ResultPane
          session={session}
          method="prompts/get"
          subject={name}
          emptyText="Press Get to see the prompt's messages."
        />
      }
    >
      <div className="body stack">
        <About item={item} />
        <Form fields={fields} entries={entries} suggest={suggest} onChange={setEntries} />
        <Preview json={json} />
      </div>
    </EditorFrame>
  );
}
