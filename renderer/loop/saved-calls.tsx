/** The calls that were saved by name, and whether each still gives the same result. */
import { Play, Repeat, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SavedCallEntry, SavedCalls, ServerEntry } from '../../shared/api.ts';
import { oneLine } from '../../shared/format.ts';
import { draftFrom } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import { replaceDraft } from '../catalog/drafts.ts';
import type { Selected, Session } from '../session/session.ts';
import { attempt, setPlace, showToast, usePlace } from '../store.ts';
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

function SavedCall({ server, call, file, isListed }: SavedCallProps): ReactNode {
  const { name, key, isReadOnly, isAllowed, runs } = call;
  const [last, before] = runs;
  const { shownRun } = usePlace();
  const { value: hasChanged } = useQuery(
    async () => before && (await api.compareRuns(before, last!)).length > 0,
    [runs.map(idOfRun).join()],
  );
  const [status, tone] = !isListed
    ? [`${oneLine(call.tool, 60)} is not listed`, 'error']
    : hasChanged
      ? ['result changed', 'warning']
      : last && last.status !== 'ok'
        ? [last.status, 'error']
        : [hasChanged === false ? 'same result' : last ? 'run once' : 'not run yet', 'dim'];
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
          {!isReadOnly && !isAllowed && <span className="dim"> · by hand only</span>}
        </small>
      </button>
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

export function SavedCallList({ session, tools }: { session: Session; tools: (string | undefined)[] }): ReactNode {
  const server = session.server!;
  const { value: saved } = useQuery<SavedCalls>(
    () => api.savedCalls(server.id),
    [server.id, server.callsRevision, server.state, session.overview.lists.tools?.revision],
  );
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
