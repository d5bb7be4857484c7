/** Each tool against each target, and the tool as the model there will see it. */
import { type ReactNode, useRef, useState } from 'react';
import type { CheckSummary } from '../../shared/api/check.ts';
import { oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { indent, objectOf } from '../../shared/json/write.ts';
import type { Outcome } from '../../shared/rules/findings.ts';
import { TARGET_IDS, TARGET_NAMES, type TargetId } from '../../shared/targets/ids.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { JsonText } from '../ui/json-text.tsx';
import { nearestIndex } from '../ui/lists.ts';
import { Split } from '../ui/split.tsx';
import { VirtualList, type VirtualListHandle } from '../ui/virtual-list.tsx';
import { useQuery } from '../use-query.ts';
import { GroupCard } from './group-card.tsx';
import { NoTools } from './no-tools.tsx';

const ROW_HEIGHT = 28;
const SHOWN_LENGTH = 30_000;
const MARKS: Record<Outcome, [sign: string, tone: string]> = {
  accepted: ['✓', 'good'],
  altered: ['~', 'warning'],
  rejected: ['✕', 'error'],
};
const FOR_THE_MODEL = ['name', 'description', 'inputSchema'];

interface MatrixProps {
  session: Session;
  summary: CheckSummary;
}

function AsSeen({ session, summary, tool, target }: MatrixProps & { tool: string; target: TargetId }): ReactNode {
  const { value, error } = useQuery(() => api.checkTool(session.path, tool, target), [summary, tool, target]);
  const original = FOR_THE_MODEL.flatMap((key) => JsonSpan.of(value?.original ?? '{}').get(key) ?? []);
  const sides = [
    ['As listed', objectOf(original.map(({ key, raw }) => [key!, raw]))],
    ['As the model sees it', value?.asSeen ?? '{}'],
  ] as const;
  return (
    <section className="pane side" aria-label="In the target">
      <h2 className="bar clipped">
        {oneLine(tool, 100)} <span className="dim">in</span> {TARGET_NAMES[target]}
      </h2>
      <div className="body stack" tabIndex={0}>
        {error && <p className="error">{error}</p>}
        {value?.groups.length === 0 && <p className="dim">It breaks none of the limits that Tapline knows.</p>}
        {value?.groups.map((group) => (
          <GroupCard key={`${group.severity} ${group.rule.id}`} session={session} group={group} tool={tool} />
        ))}
        <div className="side-by-side">
          {sides.map(([title, json]) => (
            <div key={title} className="labelled">
              <h3 className="heading">{title}</h3>
              <pre className="field" role="group" aria-label={title}>
                <JsonText json={indent(json)} length={SHOWN_LENGTH} />
              </pre>
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}

export function Matrix({ session, summary }: MatrixProps): ReactNode {
  const { tools } = summary;
  const [[chosenRow, column], choose] = useState([0, 0] as [number, number]);
  const list = useRef<VirtualListHandle>(null);
  if (tools.length === 0) return <NoTools title="No tools to check" />;
  const row = Math.min(chosenRow, tools.length - 1);

  const step = (by: number): void => {
    choose([nearestIndex(row + by, tools.length), column]);
    list.current?.reveal(nearestIndex(row + by, tools.length));
  };
  const grid = (
    <div className="pane matrix">
      <div className="matrix-row matrix-head dim small" aria-hidden>
        <span className="legend">
          {Object.entries(MARKS).map(([outcome, [sign, tone]]) => (
            <span key={outcome}>
              <b className={tone}>{sign}</b> {outcome}
            </span>
          ))}
        </span>
        {TARGET_IDS.map((id, index) => (
          <span key={id} className={index === column ? 'accent' : ''}>
            {TARGET_NAMES[id]}
          </span>
        ))}
      </div>
      <VirtualList
        ref={list}
        role="grid"
        aria-label="Tools by target"
        aria-activedescendant={`cell-${row}-${column}`}
        count={tools.length}
        rowHeight={ROW_HEIGHT}
        onStep={step}
        onKeyDownCapture={({ key }) => {
          if (key === 'ArrowLeft' || key === 'ArrowRight')
            choose([row, nearestIndex(column + (key === 'ArrowLeft' ? -1 : 1), TARGET_IDS.length)]);
        }}
      >
        {(at) => {
          const { name, outcomes } = tools[at]!;
          return (
            <div key={at} className="matrix-row" role="row">
              <span className="clipped" role="rowheader" title={name}>
                {oneLine(name, 100)}
              </span>
              {TARGET_IDS.map((id, index) => {
                const outcome = outcomes?.[index] ?? 'accepted';
                return (
                  <button
                    key={id}
                    id={`cell-${at}-${index}`}
                    className={MARKS[outcome][1]}
                    role="gridcell"
                    tabIndex={-1}
                    aria-label={`${name} in ${TARGET_NAMES[id]}: ${outcome}`}
                    aria-selected={at === row && index === column}
                    onClick={() => choose([at, index])}
                  >
                    {MARKS[outcome][0]}
                  </button>
                );
              })}
            </div>
          );
        }}
      </VirtualList>
    </div>
  );
  const detail = <AsSeen session={session} summary={summary} tool={tools[row]!.name} target={TARGET_IDS[column]!} />;
  return (
    <Split
      id="matrix"
      panes={[
        { name: 'grid', minSize: 420, content: grid },
        { name: 'target', size: '41%', minSize: 220, content: detail },
      ]}
    />
  );
}
