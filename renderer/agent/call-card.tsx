import { type ReactNode, useState } from 'react';
import type { CallEntry } from '../../shared/api/agent.ts';
import type { RunPlace } from '../../shared/api/calls.ts';
import { escapeControls, oneLine } from '../../shared/format.ts';
import { rowOfCall } from '../actions.ts';
import { api } from '../api.ts';
import { attempt, select, showRow, useStore } from '../store.ts';
import { JsonText } from '../ui/json-text.tsx';
import { Note } from '../ui/note.tsx';
import { Arguments, Omissions } from './parts.tsx';

const SHORT_LENGTH = 2000;
const TONES: Partial<Record<CallEntry['state'], string>> = {
  ok: 'good',
  running: 'dim',
  'needs approval': 'warning',
  denied: 'dim',
  cancelled: 'dim',
};

async function showCall(server: string | undefined, place: RunPlace): Promise<void> {
  const row = await rowOfCall(place);
  if (server) select({ kind: 'server', id: server });
  showRow(place.capture, row);
}

function GivenText({ text }: { text: string }): ReactNode {
  const [isWhole, setWhole] = useState(text.length <= SHORT_LENGTH);
  return (
    <div className="labelled">
      <div className="line small">
        <span className="dim">The model was given</span>
        {!isWhole && (
          <button className="link" onClick={() => setWhole(true)}>
            Show all of it
          </button>
        )}
      </div>
      <pre className="field agent-text" role="group" aria-label="Given to the model" tabIndex={0}>
        {escapeControls(isWhole ? text : `${text.slice(0, SHORT_LENGTH)}…`)}
      </pre>
    </div>
  );
}

function Reply({ json }: { json: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="dim small">The server&apos;s reply</summary>
      {isOpen && (
        <pre className="field agent-text" tabIndex={0}>
          <JsonText json={json} />
        </pre>
      )}
    </details>
  );
}

export function CallCard({ owner, index, call }: { owner: string; index: number; call: CallEntry }): ReactNode {
  const { name, json, tool, verdict, state, place, reply, given, omissions = [] } = call;
  const server = useStore(({ app }) => app.servers.find(({ id }) => id === tool?.server));
  const title = oneLine(tool?.tool ?? name, 200);
  const decide = (isApproved: boolean): void => attempt(api.decideAgentCall(owner, index, isApproved));
  const broken = verdict?.violations.map(({ pointer, message }) => `${pointer || 'The arguments'}: ${message}`) ?? [];
  return (
    <section className="agent-call stack" data-state={state} tabIndex={-1} aria-label={`Call of ${title}`}>
      <div className="line">
        <code className="accent clipped">{title}</code>
        <span className="dim small grow clipped">
          {server && `on ${server.settings.name}`}
          {tool && tool.tool !== name && `, as ${name}`}
        </span>
        {place && (
          <button className="link small" onClick={() => attempt(showCall(server?.id, place))}>
            Show in timeline
          </button>
        )}
        <span className={`small ${TONES[state] ?? 'error'}`} role="status">
          {state}
        </span>
      </div>
      <Arguments json={json} />
      {broken.length > 0 && (
        <Note note={{ severity: 'warning', title: "The arguments break the tool's schema" }}>
          <pre>{escapeControls(broken.join('\n'))}</pre>
        </Note>
      )}
      {verdict?.unchecked && (
        <Note note={{ severity: 'info', title: `Not checked against the schema: ${verdict.unchecked}` }} />
      )}
      {state === 'needs approval' && (
        <div className="line wrap">
          <button className="button primary" onClick={() => decide(true)}>
            Approve
          </button>
          <button className="button" onClick={() => decide(false)}>
            Deny
          </button>
          <span className="dim" role="alert">
            This tool is not marked read-only.
          </span>
        </div>
      )}
      {state === 'running' && server && server.id !== owner && server.asks.length > 0 && (
        <button className="link" onClick={() => select({ kind: 'server', id: server.id })}>
          {server.settings.name} has a question. Go to it
        </button>
      )}
      {given !== undefined && <GivenText text={given} />}
      <Omissions omissions={omissions} />
      {reply !== undefined && <Reply json={reply} />}
    </section>
  );
}
