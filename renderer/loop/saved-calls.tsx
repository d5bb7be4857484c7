/** The calls that were saved by name, and whether each still gives the same result. */
import { Gauge, Play, Repeat, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import type { SavedCallEntry, SavedCalls } from '../../shared/api/calls.ts';
import { oneLine } from '../../shared/format.ts';
import { draftFrom } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import { replaceDraft } from '../catalog/drafts.ts';
import { openLoad } from '../load/setup.ts';
import type { Selected, Session } from '../session/session.ts';
import { attempt, setPlace, showToast, usePlace, useStore } from '../store.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Note } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';
import { idOfRun } from './history.tsx';

export async function openSavedCall(
  selected: Selected,
  call: SavedCallEntry,
  resultTab: string = 'result',
): Promise<void> {
  await replaceDraft(selected, call.tool, draftFrom(call.arguments));
  setPlace({ tab: 'tools', tools: call.tool, shownRun: call.key, resultTab });
}

interface SavedCallProps {
  server: ServerEntry;
  call: SavedCallEntry;
  file: string;
  isListed: boolean;
}

/** Only a run of the code that is running now gets a mark. */
function statusOf(
  { runs: [last], isRunning }: SavedCallEntry,
  { startedAt = Infinity }: ServerEntry,
  hasChanged: boolean | undefined,
): [text: string, tone: string] {
  if (isRunning) return ['running…', 'accent'];
  if (!last || last.at < startedAt) return [last ? 'not run again' : 'not run yet', 'dim'];
  if (last.status !== 'ok') return [`${last.status}${hasChanged ? ', changed' : ''}`, 'error'];
  return hasChanged ? ['result changed', 'warning'] : [hasChanged === false ? 'same result' : 'ok', 'dim'];
}

function SavedCall({ server, call, file, isListed }: SavedCallProps): ReactNode {
  const { name, key, isReadOnly, isAllowed, runs } = call;
  const [last, before] = runs;
  const { shownRun } = usePlace();
  const pair = runs.map(idOfRun).join();
  const { value: compared } = useQuery(
    async () => before && { pair, count: (await api.compareRuns(before, last!)).length },
    [pair],
  );
  const hasChanged = compared?.pair === pair ? compared.count > 0 : undefined;
  const [status, tone] = isListed
    ? statusOf(call, server, hasChanged)
    : [`${oneLine(call.tool, 60)} is not listed`, 'error'];
  const remove = async (): Promise<void> => {
    await api.removeCall(server.id, name);
    showToast({ text: `Removed ${oneLine(name, 80)}.`, undo: () => attempt(api.saveCall(server.id, call, file)) });
  };
  return (
    <li className="saved-call line" aria-current={shownRun === key}>
      <button
        className="grow"
        disabled={!isListed}
        title={oneLine(`${call.tool} ${call.arguments}`, 300)}
        onClick={() => attempt(openSavedCall({ server }, call, hasChanged ? 'versus' : 'result'))}
      >
        <span className="clipped">{oneLine(name, 200)}</span>
        <small className={`clipped ${tone}`}>
          {status}
          {!isReadOnly && !isAllowed && server.state === 'ready' && <span className="dim"> · by hand only</span>}
        </small>
      </button>
      <IconButton label={`Load ${name}…`} disabled={!isListed} onClick={() => openLoad(server.id, name)}>
        <Gauge />
      </IconButton>
      {!isReadOnly && (
        <IconButton
          label={`Allow ${name} to run by itself`}
          aria-pressed={isAllowed}
          onClick={() => attempt(api.allowCall(server.id, key, !isAllowed))}
        >
          <Repeat />
        </IconButton>
      )}
      <IconButton label={`Remove ${name}`} onClick={() => attempt(remove())}>
        <X />
      </IconButton>
    </li>
  );
}

export function useSavedCalls({ server, overview }: Session): SavedCalls | undefined {
  const { id, callsRevision, state } = server!;
  // A run goes when its capture is deleted.
  const captureCount = useStore((store) => store.app.captures.length);
  return useQuery(() => api.savedCalls(id), [id, callsRevision, state, overview.lists.tools?.revision, captureCount])
    .value;
}

export function SavedCallList({ session, tools }: { session: Session; tools: (string | undefined)[] }): ReactNode {
  const server = session.server!;
  const saved = useSavedCalls(session);
  if (!saved || saved.calls.length + saved.problems.length === 0) return undefined;
  return (
    <section className="saved-calls" aria-label="Saved calls">
      <div className="line">
        <h2 className="heading grow" title={saved.file}>
          Saved calls
        </h2>
        <IconButton
          label="Run the read-only and allowed calls"
          disabled={server.state !== 'ready'}
          onClick={() => attempt(api.runSavedCalls(server.id))}
        >
          <Play />
        </IconButton>
      </div>
      <ul>
        {saved.calls.map((call, index) => (
          <SavedCall
            key={`${index} ${call.key}`}
            server={server}
            call={call}
            file={saved.file}
            isListed={tools.includes(call.tool)}
          />
        ))}
      </ul>
      {saved.problems.map((text) => (
        <Note key={text} note={{ severity: 'warning', title: 'The file has a problem', text }} />
      ))}
    </section>
  );
}
