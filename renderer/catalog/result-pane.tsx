import { type ReactNode, useState } from 'react';
import type { CallOutcome } from '../../shared/capture/view.ts';
import { formatBytes, formatCount, formatDuration, plural } from '../../shared/format.ts';
import { estimateTokens } from '../../shared/rules/tool.ts';
import { api } from '../api.ts';
import { useGate } from '../breakpoints/gates.ts';
import { RawView } from '../detail/raw-view.tsx';
import { isLive, liveSince, type Session } from '../session/session.ts';
import { attempt, showRow, useStore } from '../store.ts';
import { StatusText } from '../timeline/timeline-row.tsx';
import { DiffLines } from '../ui/differences.tsx';
import { Empty, Note, Notes } from '../ui/note.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { useNow } from '../ui/use-now.ts';
import { useLiveQuery, useQuery } from '../use-query.ts';
import { Block } from './block.tsx';

interface ResultTab {
  id: string;
  name: string;
  count?: string;
  content?: ReactNode;
}

const TABS: ResultTab[] = [
  { id: 'result', name: 'Result' },
  { id: 'raw', name: 'Raw' },
];

function Outcome({
  session,
  outcome: { row, notes, progress, reply, requestId },
}: {
  session: Session;
  outcome: CallOutcome;
}): ReactNode {
  const { path, server } = session;
  const isWaiting = requestId !== undefined && isLive(session);
  const isHeld = Boolean(useGate(session)?.held.length);
  const obstacle = server?.asks.length ? 'A question waits below' : isHeld ? 'A frame is held below' : undefined;
  const now = useNow(isWaiting);
  const took = isWaiting ? Math.max(0, now - liveSince(session)! - row.t) : row.duration;
  const { value: checked } = useQuery(
    async () =>
      reply && !isWaiting && row.label === 'tools/call'
        ? { reply, notes: await api.checkCall(path, row.id) }
        : undefined,
    [path, reply?.entry, isWaiting],
  );
  return (
    <div className="body stack">
      <p className="dim">
        <StatusText row={row} isLive={isWaiting} />
        {took !== undefined && ` · ${formatDuration(took)}`}
        {reply && ` · ${formatBytes(reply.size)}`}
        {reply && (
          <span title="An estimate: the reply's characters, divided by four">
            {' '}
            · ≈{formatCount(estimateTokens(reply.length))} tokens
          </span>
        )}{' '}
        ·{' '}
        <button className="link" onClick={() => showRow(path, row.id)}>
          show in timeline
        </button>
      </p>
      {server?.startedAt !== undefined && server.recordingSince! + row.t < server.startedAt && (
        <p className="warning small">This is from before the last restart.</p>
      )}
      {isWaiting && (
        <div className="line">
          <div className="labelled grow">
            <progress
              aria-label="Progress"
              max={progress?.total}
              value={progress?.total ? progress.progress : undefined}
            />
            <small className="dim clipped">{obstacle ?? progress?.text ?? 'No progress reported'}</small>
          </div>
          <button className="button" onClick={() => attempt(api.cancelRequest(server!.id, requestId!))}>
            Cancel
          </button>
        </div>
      )}
      <Notes notes={notes} />
      {row.kind !== 'request' && (
        <p className="dim">Sent. It is not a request, so whatever it causes is on the timeline.</p>
      )}
      {reply?.error && (
        <Note note={{ severity: 'error', title: 'The server answered with an error', text: reply.error }} />
      )}
      {checked && checked.reply.entry === reply?.entry && <Notes notes={checked.notes} />}
      {!isWaiting &&
        reply?.blocks.map((block, index) => (
          <Block key={`${path}:${reply.entry}:${index}`} session={session} entry={reply.entry} block={block} />
        ))}
      {reply && reply.moreBlocks > 0 && (
        <p className="dim">Raw and the timeline have {plural(reply.moreBlocks, 'more block')}.</p>
      )}
    </div>
  );
}

interface ResultPaneProps {
  session: Session;
  method: string;
  /** The request to show: the latest about a subject, or the one sent at a time. */
  subject: string | number | undefined;
  emptyText: string;
  moreTabs?: ResultTab[];
  /** Given when the choice of tab is kept elsewhere. */
  tab?: [current: string, choose: (id: string) => void];
  heading?: ReactNode;
  footer?: ReactNode;
}

function Changes({ path, uri }: { path: string; uri: string }): ReactNode {
  const { value: lines } = useLiveQuery(path, () => api.changes(path, uri), [uri]);
  if (lines === null)
    return <Empty title="Nothing to compare yet">Read it again, or subscribe and wait for an update.</Empty>;
  if (lines?.length === 0) return <Empty title="No change">The last two reads are the same.</Empty>;
  return (
    <div className="body" tabIndex={0}>
      {lines && <DiffLines lines={lines} />}
    </div>
  );
}

export function ResultPane(props: ResultPaneProps): ReactNode {
  const { session, method, subject, emptyText, moreTabs = [], heading, footer } = props;
  const { path, server } = session;
  const ownTab = useState('result');
  const [tab, setTab] = props.tab ?? ownTab;
  const ask = async (): Promise<CallOutcome | null> => {
    if (subject === undefined) return null;
    return typeof subject === 'number' ? api.sentAt(path, subject) : api.lastCall(path, method, subject);
  };
  const { value: answer } = useLiveQuery(path, async () => ({ path, outcome: await ask() }), [subject]);
  const outcome = answer?.path === path ? answer.outcome : undefined;
  const unrecorded = useStore(({ unrecorded: last }) =>
    server?.recordingProblem && last?.server === server.id && last.method === method ? last.text : undefined,
  );
  const uri = method === 'resources/read' && typeof subject === 'string' ? subject : undefined;
  const tabs = uri
    ? [...TABS, { id: 'changes', name: 'Changes', content: <Changes path={path} uri={uri} /> }]
    : [...TABS, ...moreTabs];
  const chosen = tabs.find(({ id }) => id === tab) ?? tabs[0]!;
  let content: ReactNode;
  if (chosen.content) {
    content = chosen.content;
  } else if (unrecorded) {
    content = (
      <div className="body stack">
        <Note
          note={{ severity: 'warning', title: 'This reply is not in the capture', text: server!.recordingProblem }}
        />
        <pre>{unrecorded}</pre>
      </div>
    );
  } else if (outcome === null) {
    content = <Empty title="No result yet">{server ? emptyText : 'This capture holds no such request.'}</Empty>;
  } else if (outcome) {
    content =
      tab === 'raw' && outcome.reply ? (
        <RawView
          path={path}
          parts={[
            { entry: outcome.reply.entry, size: outcome.reply.size, length: outcome.reply.length, role: 'Reply' },
          ]}
        />
      ) : (
        <Outcome session={session} outcome={outcome} />
      );
  }
  return (
    <section className="pane side" aria-label="Outcome">
      <Tabs label="Outcome" tabs={tabs} current={chosen.id} onChange={setTab}>
        {heading}
        {content}
      </Tabs>
      {footer}
    </section>
  );
}
