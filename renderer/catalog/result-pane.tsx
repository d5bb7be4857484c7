import { type ReactNode, useState } from 'react';
import type { CallOutcome, ContentBlock } from '../../shared/capture/view.ts';
import { formatBytes, formatDuration, plural } from '../../shared/format.ts';
import { api } from '../api.ts';
import { LongText, RecordTree, wholeText } from '../detail/part-view.tsx';
import { RawView } from '../detail/raw-view.tsx';
import { isLive, type Session } from '../session/session.ts';
import { attempt, showRow, useStore } from '../store.ts';
import { StatusText } from '../timeline/timeline-row.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { MODIFIER } from '../ui/keys.ts';
import { Empty, Note, Notes } from '../ui/note.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { useNow } from '../ui/use-now.ts';
import { useLiveQuery, useQuery } from '../use-query.ts';

const TABS = [
  { id: 'result', name: 'Result' },
  { id: 'raw', name: 'Raw' },
];

function Media({
  path,
  entry,
  start,
  mimeType,
}: {
  path: string;
  entry: number;
  start: number;
  mimeType: string;
}): ReactNode {
  const { value: data } = useQuery(() => wholeText(path, entry, start), [path, entry, start]);
  const source = data && `data:${mimeType};base64,${data}`;
  return (
    source &&
    (mimeType.startsWith('image/') ? (
      <img className="result-image" src={source} alt="Returned by the tool" />
    ) : (
      <audio controls src={source} />
    ))
  );
}

function Block({ path, entry, block }: { path: string; entry: number; block: ContentBlock }): ReactNode {
  const label = block.type === 'json' ? block.label : block.type === 'media' ? block.mimeType : 'text';
  const copy = async (): Promise<string> =>
    block.type === 'json'
      ? (await api.text(path, { entry, from: block.tree.start, length: block.tree.length })).text
      : wholeText(path, entry, block.start);
  return (
    <div className="labelled">
      <div className="line">
        <h3 className="block-label mono dim grow">{label}</h3>
        <CopyButton label={`Copy ${label}`} getText={copy} />
      </div>
      {block.type === 'json' && <RecordTree path={path} entry={entry} label={label} root={block.tree} />}
      {block.type === 'text' && (
        <div className="field">
          <LongText path={path} entry={entry} string={block.start} />
        </div>
      )}
      {block.type === 'media' && <Media path={path} entry={entry} start={block.start} mimeType={block.mimeType} />}
    </div>
  );
}

function Outcome({
  session,
  outcome: { row, notes, progress, reply, requestId },
}: {
  session: Session;
  outcome: CallOutcome;
}): ReactNode {
  const { path, server } = session;
  const isWaiting = row.status === 'waiting' && isLive(session);
  const now = useNow(isWaiting);
  const took = isWaiting ? Math.max(0, now - server!.recordingSince! - row.t) : row.duration;
  return (
    <div className="body stack">
      <p className="dim">
        <StatusText row={row} isLive={isWaiting} />
        {took !== undefined && ` · ${formatDuration(took)}`}
        {reply && ` · ${formatBytes(reply.size)}`} ·{' '}
        <button className="link" onClick={() => showRow(path, row.id)}>
          show in timeline
        </button>
      </p>
      {isWaiting && (
        <div className="line">
          <div className="labelled grow">
            <progress
              aria-label="Progress"
              max={progress?.total}
              value={progress?.total ? progress.progress : undefined}
            />
            <small className="dim clipped">{progress?.text ?? 'No progress reported'}</small>
          </div>
          <button className="button" onClick={() => attempt(api.cancelRequest(server!.id, requestId!))}>
            Cancel
          </button>
        </div>
      )}
      <Notes notes={notes} />
      {reply?.error && (
        <Note note={{ severity: 'error', title: 'The server answered with an error', text: reply.error }} />
      )}
      {reply?.blocks.map((block, index) => (
        <Block key={`${reply.entry}:${index}`} path={path} entry={reply.entry} block={block} />
      ))}
      {reply && reply.moreBlocks > 0 && (
        <p className="dim">Raw and the timeline have {plural(reply.moreBlocks, 'more block')}.</p>
      )}
    </div>
  );
}

export function ResultPane({ session, tool }: { session: Session; tool: string }): ReactNode {
  const { path, server } = session;
  const [tab, setTab] = useState('result');
  const { value: outcome } = useLiveQuery(path, () => api.lastCall(path, tool), [tool]);
  const unrecorded = useStore(({ unrecorded: last }) =>
    server?.recordingProblem && last?.server === server.id && last.tool === tool ? last.text : undefined,
  );
  let content: ReactNode;
  if (unrecorded) {
    content = (
      <div className="body stack">
        <Note
          note={{ severity: 'warning', title: 'This reply is not in the capture', text: server!.recordingProblem }}
        />
        <pre>{unrecorded}</pre>
      </div>
    );
  } else if (outcome === null) {
    content = (
      <Empty title="No result yet">
        {server ? `Fill in the form, and press Run or ${MODIFIER} Enter.` : 'This tool was not called in this capture.'}
      </Empty>
    );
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
      <Tabs label="Outcome" tabs={TABS} current={tab} onChange={setTab}>
        {content}
      </Tabs>
    </section>
  );
}
