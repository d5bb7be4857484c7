/** The App tab of a tool's result. */
import './apps.css';
import { type ReactNode, useRef, useState } from 'react';
import { appNote } from '../../shared/apps/reports.ts';
import { clip, oneLine } from '../../shared/format.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { showTimeline } from '../store.ts';
import { Empty, Notes } from '../ui/note.tsx';
import { useLiveQuery } from '../use-query.ts';
import { AppQuestion } from './app-question.tsx';
import { type AppCall, useApp } from './use-app.ts';
import type { RunStart } from './user-runs.ts';

const SILENT = appNote(
  'warning',
  'The app has not initialized',
  'It gets no input or result until it has sent ui/initialize and then ui/notifications/initialized.',
  'Call connect() on its App, and check that its script is in the page or on a declared origin.',
);

function Fact({ name, text }: { name: string; text: string | undefined }): ReactNode {
  if (text === undefined) return undefined;
  return (
    <details>
      <summary className="dim">{name}</summary>
      <pre role="group" aria-label={name}>
        {clip(text, 20_000)}
      </pre>
    </details>
  );
}

function RunningApp({ uri, onReload, ...call }: AppCall & { uri: string; onReload(): void }): ReactNode {
  const stage = useRef<HTMLDivElement>(null);
  const [state, host] = useApp(call, stage);
  const { phase, questions, isFullscreen } = state;
  // Every app on the official SDK earns a remark, which must not take the app's room.
  const notes = state.notes.filter(({ severity }) => severity !== 'info');
  const remarks = state.notes.filter(({ severity }) => severity === 'info');
  const isSilent = phase === 'loading' && state.isSilent;
  return (
    <section className="pane app-pane" aria-label="App" data-fullscreen={isFullscreen || undefined}>
      <div className="bar line small">
        <span className="dim grow clipped" title={uri}>
          <span role="status" className={phase === 'running' ? 'good' : undefined}>
            {phase}
          </span>{' '}
          · {oneLine(uri, 200)}
        </span>
        {isFullscreen && (
          <button className="button" onClick={() => host?.leaveFullscreen()}>
            Leave full screen
          </button>
        )}
        <button className="link" onClick={() => showTimeline(call.path, { filter: 'is:event "app: "' })}>
          Messages
        </button>
        <button className="link" onClick={onReload}>
          Reload
        </button>
      </div>
      {(notes.length > 0 || isSilent) && (
        <div className="app-notes stack" tabIndex={0}>
          <Notes notes={isSilent ? [...notes, SILENT] : notes} />
        </div>
      )}
      <div ref={stage} className="app-stage" tabIndex={0}>
        {phase === 'closed' && <Empty title="The app is not running">Reload reads its resource again.</Empty>}
      </div>
      {questions[0] && <AppQuestion key={questions[0].key} question={questions[0]} more={questions.length - 1} />}
      {state.policy && (
        <div className="app-facts small">
          <Fact name="Content security policy" text={state.policy.join(';\n')} />
          {remarks.map(({ title, text }) => (
            <p key={title} className="dim clipped" title={`${title}. ${text}`}>
              {title}
              {text && `. ${text}`}
            </p>
          ))}
          <Fact name="Latest message to the chat" text={state.message} />
          <Fact name="Context for the model" text={state.modelContext} />
        </div>
      )}
    </section>
  );
}

interface AppTabProps {
  session: Session;
  tool: string;
  uri: string;
  run: RunStart | undefined;
}

export function AppTab({ session, tool, uri, run }: AppTabProps): ReactNode {
  const { server } = session;
  const path = run?.capture ?? session.path;
  const [reloads, setReloads] = useState(0);
  const { value: call } = useLiveQuery(
    path,
    () => run && api.sentAt(path, run.t).then((outcome) => ({ path, outcome })),
    [run?.t],
  );
  if (!server)
    return <Empty title="A capture runs no app">Its messages are on the timeline. Start its server to use it.</Empty>;
  if (server.state !== 'ready') return <Empty title="The server is not running">Start it to use its app.</Empty>;
  if (!run) return <Empty title="No call yet">Run the tool, and its app opens here with the result.</Empty>;
  if (call?.path !== path || !call.outcome) return undefined;
  return (
    <RunningApp
      key={[path, call.outcome.row.id, uri, server.startedAt, reloads].join()}
      {...{ server: server.id, tool, path, uri, outcome: call.outcome }}
      onReload={() => setReloads(reloads + 1)}
    />
  );
}
