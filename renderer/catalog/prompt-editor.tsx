import { type ReactNode, useMemo } from 'react';
import { oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { callParams } from '../../shared/protocol/calls.ts';
import { argumentsOf } from '../../shared/schema/form.ts';
import { FormModel, textSchema } from '../../shared/schema/model.ts';
import { api } from '../api.ts';
import { Form } from '../form/form.tsx';
import { attempt } from '../store.ts';
import { promptDraftName, useFormDraft } from './drafts.ts';
import { EditorFrame } from './editor-frame.tsx';
import { About, type EditorProps, Preview, useCompletions, useDefinition } from './editor-parts.tsx';
import { ResultPane } from './result-pane.tsx';

export function PromptEditor({ session, item }: EditorProps): ReactNode {
  const name = item.name ?? '';
  const definition = useDefinition({ session, item });
  const model = useMemo(() => {
    const fields = (JsonSpan.of(definition ?? '{}').get('arguments')?.items ?? []).map((one) => ({
      name: one.get('name')?.string ?? '',
      required: one.get('required')?.raw === 'true',
      description: one.get('description')?.string,
    }));
    return new FormModel(textSchema(fields));
  }, [definition]);
  const [draft, setDraft] = useFormDraft(session, promptDraftName(name));
  const suggest = useCompletions(session, { type: 'ref/prompt', name }, draft);
  const { json, problem } = argumentsOf(draft);
  const get = (): void =>
    attempt(api.send(session.server!.id, { method: 'prompts/get', params: callParams(name, json!) }));

  const result = (
    <ResultPane
      session={session}
      method="prompts/get"
      subject={name}
      emptyText="Press Get to see the prompt's messages."
    />
  );
  return (
    <EditorFrame
      session={session}
      bar={<h2 className="grow clipped">{oneLine(name, 200)}</h2>}
      send={{ name: 'Get', isReady: json !== undefined, run: get }}
      result={result}
    >
      <div className="body stack">
        <About item={item} />
        {definition && <Form model={model} draft={draft} suggest={suggest} onChange={setDraft} />}
        <Preview json={json} problem={problem} />
      </div>
    </EditorFrame>
  );
}
