import './check.css';
import { ChevronDown } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { CheckSummary } from '../../shared/api.ts';
import { oneLine } from '../../shared/format.ts';
import { indent } from '../../shared/json/write.ts';
import { API_FORMATS, type ApiFormat } from '../../shared/targets/export.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { attempt, setPlace, usePlace, useStore } from '../store.ts';
import { Menu, type MenuAction } from '../ui/menu.tsx';
import { Empty } from '../ui/note.tsx';
import { CostChart } from './cost-chart.tsx';
import { GroupCard } from './group-card.tsx';
import { Matrix } from './matrix.tsx';
import { CheckContext, useOwner } from './use-check.ts';

const VIEWS = { findings: 'Findings', matrix: 'Will it work in…', cost: 'Context cost' };
const OFFERED_CAPTURES = 100;

function Findings({ session, summary: { groups, isDone } }: { session: Session; summary: CheckSummary }): ReactNode {
  const owner = useOwner(session);
  const silenced = owner?.silenced ?? [];
  const sections = [
    ['In every host', groups.filter(({ findings }) => !findings[0]!.targets)],
    ['In some hosts and model APIs', groups.filter(({ findings }) => findings[0]!.targets)],
  ] as const;
  return (
    <div className="body">
      <div className="stack findings">
        {!isDone && <p className="dim">Still checking the records…</p>}
        {sections.map(([heading, own]) => (
          <section key={heading} className="stack" aria-label={heading}>
            <h2 className="heading">{heading}</h2>
            {own.length === 0 && <p className="dim">Nothing was found.</p>}
            {own.map((group) => (
              <GroupCard key={`${group.severity} ${group.rule.id}`} session={session} group={group} />
            ))}
          </section>
        ))}
        {silenced.length > 0 && <h2 className="heading">Silenced</h2>}
        {silenced.map(({ rule, tool }, index) => (
          <div key={index} className="line">
            <code className="clipped">{tool === undefined ? rule : `${rule} on ${oneLine(tool, 100)}`}</code>
            <button className="link" onClick={() => attempt(api.setSilenced(owner!.id, silenced.toSpliced(index, 1)))}>
              Restore
            </button>
          </div>
        ))}
      </div>
    </div>
  );
}

export function CheckView({ session }: { session: Session }): ReactNode {
  const { path } = session;
  const { value: summary, error } = use(CheckContext);
  const { checkView = 'findings', against = '' } = usePlace();
  const captures = useStore(({ app }) => app.captures);
  const exports = Object.entries(API_FORMATS).map(([format, name]): MenuAction => [
    name,
    () =>
      attempt(api.exportTools(path, format as ApiFormat).then((json) => navigator.clipboard.writeText(indent(json)))),
  ]);
  let content: ReactNode;
  if (error) content = <Empty title="The check could not run">{error}</Empty>;
  else if (!summary) content = <Empty title="Checking…" />;
  else if (checkView === 'matrix') content = <Matrix session={session} summary={summary} />;
  else
    content =
      checkView === 'cost' ? <CostChart tools={summary.tools} /> : <Findings session={session} summary={summary} />;
  return (
    <>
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
          {captures
            .filter((capture) => capture.path !== path)
            .slice(0, OFFERED_CAPTURES)
            .map((capture) => (
              <option key={capture.path} value={capture.path}>
                {oneLine(capture.name, 40)}, {new Date(capture.started).toLocaleString()}
              </option>
            ))}
        </select>
        <Menu actions={exports}>
          <button className="button">
            Copy tools for <ChevronDown />
          </button>
        </Menu>
      </div>
      <div className="pane">{content}</div>
    </>
  );
}
