import { type ReactNode, useMemo, useState } from 'react';
import { oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { indent } from '../../shared/json/write.ts';
import { callParams } from '../../shared/protocol/calls.ts';
import { exampleOf } from '../../shared/schema/example.ts';
import { argumentsOf, type Draft, draftFrom, EMPTY_DRAFT, inView } from '../../shared/schema/form.ts';
import { FormModel } from '../../shared/schema/model.ts';
import { api } from '../api.ts';
import { runStarted } from '../apps/user-runs.ts';
import { ToolFindings } from '../check/tool-findings.tsx';
import { Form } from '../form/form.tsx';
import { useViolations } from '../form/use-violations.ts';
import { ToolResults } from '../loop/tool-results.tsx';
import { useOffered } from '../palette/offered.ts';
import { attempt, setPlace, showProblem, usePlace } from '../store.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { Checkbox } from '../ui/fields.tsx';
import { replaceDraft, setDraft, useDraft } from './drafts.ts';
import { EditorFrame } from './editor-frame.tsx';
import { About, type EditorProps, Preview, useDefinition } from './editor-parts.tsx';
import { JsonArguments } from './json-arguments.tsx';

export function ToolEditor({ session, item }: EditorProps): ReactNode {
  const name = item.name ?? '';
  const definition = useDefinition({ session, item });
  const { schema, model, taskSupport } = useMemo(() => {
    const tool = JsonSpan.of(definition ?? '{}');
    return {
      schema: tool.get('inputSchema')?.raw,
      model: new FormModel(tool.get('inputSchema')),
      taskSupport: tool.get('execution')?.get('taskSupport')?.string,
    };
  }, [definition]);
  const draft = useDraft(session, name);
  const [showsSchema, setShowsSchema] = useState(false);
  const [asTask, setAsTask] = useState(false);
  const { json, problem } = argumentsOf(draft);
  const violations = useViolations(schema, json);
  const { resultTab } = usePlace();

  const run = (): void => {
    const params = callParams(name, json!);
    setPlace({ shownRun: undefined, resultTab: resultTab === 'history' ? 'result' : resultTab });
    const sent = api.send(session.server!.id, { method: 'tools/call', params, task: asTask ? 'asked' : 'required' });
    attempt(sent.then((t) => item.app !== undefined && runStarted(session.path, name, t)));
  };
  const switchTo = (view: Draft['view']): void => {
    const switched = inView(draft, view);
    if (!switched) return showProblem(problem ?? 'A form can only show arguments that are an object.');
    setShowsSchema(false);
    if (switched !== draft) setDraft(session, name, switched);
  };
  const fill = (filled: Draft): void => attempt(replaceDraft(session, name, inView(filled, draft.view) ?? filled));
  const fillExample = (): void => fill(draftFrom(exampleOf(model)));
  useOffered([
    ['Fill in an example', fillExample],
    ['Clear the form', () => fill(EMPTY_DRAFT)],
    ['Edit as a form', () => switchTo('form')],
    ['Edit as JSON', () => switchTo('json')],
  ]);
  const fillers = (
    <>
      <button className="link small" onClick={fillExample}>
        Fill in an example
      </button>
      <button className="link small" disabled={json === '{}'} onClick={() => fill(EMPTY_DRAFT)}>
        Clear
      </button>
    </>
  );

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
    </>
  );
  return (
    <EditorFrame
      session={session}
      bar={bar}
      send={{ name: 'Run', isReady: json !== undefined && item.name !== undefined, run }}
      hasApp={item.app !== undefined}
      result={<ToolResults session={session} tool={name} app={item.app} />}
    >
      {showsSchema ? (
        <CodeEditor label="Definition" language="json" value={indent(definition ?? '')} />
      ) : draft.view === 'json' ? (
        <JsonArguments
          text={draft.text}
          schema={schema}
          violations={violations}
          onChange={(text) => setDraft(session, name, { view: 'json', text })}
        />
      ) : (
        <div className="body stack" tabIndex={0}>
          <About item={item} />
          <ToolFindings session={session} tool={name} />
          {definition && (
            <Form
              model={model}
              draft={draft}
              violations={violations}
              emptyText="The schema names no arguments."
              onChange={(typed) => setDraft(session, name, typed)}
            />
          )}
          {(taskSupport === 'optional' || taskSupport === 'required') && (
            <Checkbox
              checked={asTask || taskSupport === 'required'}
              disabled={taskSupport === 'required'}
              onChange={setAsTask}
            >
              As a task{taskSupport === 'required' && ', which this tool requires'}
            </Checkbox>
          )}
        </div>
      )}
      {!showsSchema && (
        <div className="json-preview">
          <Preview json={json} problem={problem} actions={fillers} />
        </div>
      )}
    </EditorFrame>
  );
}
