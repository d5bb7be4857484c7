import './check.css';
import { ChevronDown } from 'lucide-react';
import { type ReactNode, use, useEffect } from 'react';
import type { CheckSummary } from '../../shared/api/check.ts';
import { CANCELLED } from '../../shared/api/work.ts';
import { oneLine } from '../../shared/format.ts';
import { indent } from '../../shared/json/write.ts';
import { API_FORMATS, type ApiFormat } from '../../shared/targets/export.ts';
import { copyText } from '../actions.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { attempt, setPlace, usePlace, useStore } from '../store.ts';
import { Menu, type MenuAction } from '../ui/menu.tsx';
import { Empty } from '../ui/note.tsx';
import { cancel, ProgressLine, useWork, WorkProgress } from '../ui/work-progress.tsx';
import { CostChart } from './cost-chart.tsx';
import { Findings } from './findings.tsx';
import { Matrix } from './matrix.tsx';
import { CheckContext } from './use-check.ts';

const VIEWS = { findings: 'Findings', matrix: 'Will it work in…', cost: 'Context cost' };
const OFFERED_CAPTURES = 100;

const stopComparing = (): void => setPlace({ against: undefined });

function Toolbar({ path, hasTools }: { path: string; hasTools: boolean }): ReactNode {
  const { checkView = 'findings', against = '' } = usePlace();
  const others = useStore(({ app }) => app.captures).filter((capture) => capture.path !== path);
  const exports = Object.entries(API_FORMATS).map(([format, name]): MenuAction => [
    name,
    () => copyText(api.exportTools(path, format as ApiFormat).then(indent), `Copied the tools for ${name}.`),
  ]);
  return (
    <div className="bar line">
      {Object.entries(VIEWS).map(([id, name]) => (
        <button key={id} className="pill" aria-pressed={id === checkView} onClick={() => setPlace({ checkView: id })}>
          {name}
        </button>
      ))}
      <span className="grow" />
      <select
        className="button against"
        aria-label="Compare with"
        value={against}
        onChange={({ target }) => setPlace({ against: target.value || undefined, checkView: 'findings' })}
      >
        <option value="">{against ? 'Stop comparing' : 'Compare with a capture…'}</option>
        {others.length === 0 && <option disabled>Open an older capture first</option>}
        {others.slice(0, OFFERED_CAPTURES).map((capture) => (
          <option key={capture.path} value={capture.path}>
            {capture.path === against && 'Since '}
            {oneLine(capture.name, 40)}, {new Date(capture.started).toLocaleString()}
          </option>
        ))}
      </select>
      <Menu actions={exports}>
        <button className="button" disabled={!hasTools}>
          Copy tools for <ChevronDown />
        </button>
      </Menu>
    </div>
  );
}

/** What the findings below it still lack. */
function Unfinished({ path, summary: { stoppedAt } }: { path: string; summary: CheckSummary }): ReactNode {
  const checking = useWork('check', path);
  const comparing = useWork('contract', path);
  if (comparing)
    return (
      <div className="bar work-bar">
        <ProgressLine {...comparing} onCancel={() => [cancel(comparing), stopComparing()]} />
      </div>
    );
  if (checking)
    return (
      <div className="bar work-bar">
        <WorkProgress work={checking} />
      </div>
    );
  if (stoppedAt === undefined) return undefined;
  return (
    <div className="bar line">
      <span className="warning grow" role="status">
        The check was cancelled after {Math.floor(stoppedAt * 100)}% of the records, so findings may be missing.
      </span>
      <button className="button" onClick={() => attempt(api.finishCheck(path))}>
        Check the rest
      </button>
    </div>
  );
}

export function CheckView({ session }: { session: Session }): ReactNode {
  const { path } = session;
  const { value: summary, error } = use(CheckContext);
  const { checkView = 'findings', against } = usePlace();
  const work = useWork('check', path);
  const isBehind = !summary?.isDone;
  useEffect(() => void (isBehind && attempt(api.finishCheck(path))), [isBehind, path]);

  let content: ReactNode;
  if (error && error !== CANCELLED) {
    const action = against && (
      <button className="button" onClick={stopComparing}>
        Stop comparing
      </button>
    );
    content = (
      <Empty title={against ? 'These captures cannot be compared' : 'The check could not run'} action={action}>
        {error}
      </Empty>
    );
  } else if (!summary)
    content = (
      <Empty title="Checking…" action={<WorkProgress work={work} />}>
        The tools and every record are held against the rules. The other tabs work meanwhile.
      </Empty>
    );
  else if (checkView === 'matrix') content = <Matrix session={session} summary={summary} />;
  else if (checkView === 'cost') content = <CostChart tools={summary.tools} />;
  else content = <Findings session={session} groups={summary.groups} />;
  return (
    <>
      <Toolbar path={path} hasTools={Boolean(session.overview.lists.tools?.count)} />
      {summary && <Unfinished path={path} summary={summary} />}
      <div className="pane">{content}</div>
    </>
  );
}
