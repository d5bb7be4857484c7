import { type ReactNode, useMemo, useState } from 'react';
import { oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { indent, objectOf } from '../../shared/json/write.ts';
import { fieldsOf } from '../../shared/schema/fields.ts';
import { argumentsOf, type Draft, inView } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import { attempt, showProblem } from '../store.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { MODIFIER } from '../ui/keys.ts';
import { setDraft, useDraft } from './drafts.ts';
import {
  About,
  EditorFrame,
  type EditorProps,
  obstacleOf,
  Preview,
  SendButton,
  useDefinition,
} from './editor-parts.tsx';
import { Form } from './form.tsx';
import { ResultPane } from './result-pane.tsx';

export function ToolEditor({ session, item }: EditorProps): ReactNode {
  const name = item.name ?? '';
  const definition = useDefinition({ session, item });
  const { schema, fields, taskSupport } = useMemo(() => {
    const tool = JsonSpan.of(definition ?? '{}');
    return {
      schema: tool.get('inputSchema')?.raw,
      fields: fieldsOf(tool.get('inputSchema')),
      taskSupport: tool.get('execution')?.get('taskSupport')?.string,
    };
  }, [definition]);
  const draft = useDraft(session, name);
  const [showsSchema, setShowsSchema] = useState(false);
  const [asTask, setAsTask] = useState(false);
  const { json, problem } = argumentsOf(draft);

  const run = (): void => {
    const params = objectOf([
      ['name', JSON.stringify(name)],
      ['arguments', json!],
    ]);
    attempt(api.send(session.server!.id, { method: 'tools/call', params, task: asTask ? 'asked' : 'required' }));
  };
  const switchTo = (view: Draft['view']): void => {
    const switched = inView(draft, view, fields);
    if (!switched) return showProblem(problem ?? 'A form can only show arguments that are an object.');
    setShowsSchema(false);
    if (switched !== draft) setDraft(session, name, switched);
  };

  const bar = (
    <>
      <h2 className="grow clipped">{oneLine(name, 200)}</h2>
      <button className="pill" aria-pressed={!showsSchema && draft.view === 'form'} onClick={() => switchTo('form')}>
        Form
      </button>
      <button className="pill" aria-pressed={!showsSchema && draft.view === 'json'} onClick={() => switchTo('json')}>
        JSON
      </button>
      <button className="pill" aria-pressed={showsSchema} onClick={() => setShowsSchema(true)}>
        Schema
      </button>
      <SendButton
        name="Run"
        disabled={obstacleOf(session) !== undefined || json === undefined || item.name === undefined}
        onSend={run}
      />
    </>
  );
  const result = (
    <ResultPane
      session={session}
      method="tools/call"
      subject={name}
      emptyText={`Fill in the form, and press Run or ${MODIFIER} Enter.`}
    />
  );
  return (
    <EditorFrame session={session} bar={bar} result={result}>
      {showsSchema ? (
        <CodeEditor label="Definition" language="json" value={indent(definition ?? '')} />
      ) : draft.view === 'json' ? (
        <>
          <CodeEditor
            label="Arguments as JSON"
            language="json"
            schema={schema}
            value={draft.text}
            onChange={(text) => setDraft(session, name, { view: 'json', text })}
          />
          <div className="json-preview">
            <Preview json={json} problem={problem} />
          </div>
        </>
      ) : (
        <div className="body stack">
          <About item={item} />
          {definition && (
            <Form
              fields={fields}
              entries={draft.entries}
              onChange={(entries) => setDraft(session, name, { view: 'form', entries })}
            />
          )}
          {definition && fields.length + draft.entries.length === 0 && (
            <p className="dim">The schema names no arguments. To send some anyway, use JSON.</p>
          )}
          {(taskSupport === 'optional' || taskSupport === 'required') && (
            <label className="line">
              <input
                type="checkbox"
                checked={asTask || taskSupport === 'required'}
                disabled={taskSupport === 'required'}
                onChange={({ target }) => setAsTask(target.checked)}
              />
              As a task{taskSupport === 'required' && ', which this tool requires'}
            </label>
          )}
          <Preview json={json} problem={problem} />
        </div>
      )}
    </EditorFrame>
  );
}
