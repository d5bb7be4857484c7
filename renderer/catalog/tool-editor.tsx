import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { clip, escapeControls, oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { indent } from '../../shared/json/write.ts';
import type { CatalogItem } from '../../shared/protocol/catalog.ts';
import { fieldsOf } from '../../shared/schema/fields.ts';
import { argumentsOf, type Draft, inView } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { attempt, showProblem, useStore } from '../store.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { JsonText } from '../ui/json-text.tsx';
import { isShortcut, MODIFIER } from '../ui/keys.ts';
import { Note } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';
import { setDraft, useDraft } from './drafts.ts';
import { Form } from './form.tsx';

function whyNotCallable({ server }: Session, tool: CatalogItem): string | undefined {
  if (!server) return 'This is a past capture. Start its server to call a tool.';
  if (tool.name === undefined) return 'A tool with no name cannot be called.';
  if (server.state === 'ready') return undefined;
  return server.state === 'starting'
    ? 'The server is starting…'
    : 'The server is not connected. Start it to call a tool; the form is kept.';
}

export function ToolEditor({
  session,
  tool,
  index,
}: {
  session: Session;
  tool: CatalogItem;
  index: number;
}): ReactNode {
  const { path, server } = session;
  const name = tool.name ?? '';
  const { value: definition } = useQuery(() => api.definition(path, 'tools', index), [path, index, tool]);
  const fields = useMemo(() => (definition ? fieldsOf(JsonSpan.of(definition).get('inputSchema')) : []), [definition]);
  const draft = useDraft(session, name);
  const [showsSchema, setShowsSchema] = useState(false);
  const { json, problem } = argumentsOf(draft);
  const obstacle = whyNotCallable(session, tool);

  const run = (): void => {
    if (server && !obstacle && json !== undefined) attempt(api.callTool(server.id, name, json));
  };
  const runOnShortcut = useEffectEvent((event: KeyboardEvent) => {
    if (!isShortcut(event, 'Enter') || event.repeat || useStore.getState().dialog) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => runOnShortcut(event);
    addEventListener('keydown', listener, true);
    return () => removeEventListener('keydown', listener, true);
  }, []);
  const switchTo = (view: Draft['view']): void => {
    const switched = inView(draft, view, fields);
    if (!switched) return showProblem(problem ?? 'A form can only show arguments that are an object.');
    setShowsSchema(false);
    if (switched !== draft) setDraft(session, name, switched);
  };

  const preview = (
    <div className="labelled">
      <h3 className="heading">Will be sent</h3>
      <pre className="field sent" role="status" aria-label="Will be sent">
        {json === undefined ? <span className="error">{problem}</span> : <JsonText json={json} />}
      </pre>
    </div>
  );
  return (
    <section className="pane" aria-label="Arguments">
      <div className="bar line">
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
        <button
          className="button primary"
          aria-label="Run"
          disabled={obstacle !== undefined || json === undefined}
          onClick={run}
        >
          Run <kbd className="run-keys">{MODIFIER} ↵</kbd>
        </button>
      </div>
      {obstacle && <p className="bar dim">{obstacle}</p>}
      {showsSchema ? (
        <CodeEditor label="Definition" language="json" value={indent(definition ?? '')} />
      ) : draft.view === 'json' ? (
        <>
          <CodeEditor
            label="Arguments as JSON"
            language="json"
            value={draft.text}
            onChange={(text) => setDraft(session, name, { view: 'json', text })}
          />
          <div className="json-preview">{preview}</div>
        </>
      ) : (
        <div className="body stack">
          {tool.problems.length > 0 && (
            <Note
              note={{
                severity: 'warning',
                title: 'This tool is not valid, and a host may drop the whole list over it',
                evidence: [['Problems', tool.problems.join('\n')]],
              }}
            />
          )}
          {tool.description && (
            <p className="dim prose tool-description">{escapeControls(clip(tool.description.trim(), 20_000))}</p>
          )}
          {definition && (
            <Form
              fields={fields}
              entries={draft.entries}
              onChange={(entries) => setDraft(session, name, { view: 'form', entries })}
            />
          )}
          {preview}
        </div>
      )}
    </section>
  );
}
