import { Square, SquareCheck } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import type { StepPage, StepRow } from '../../shared/api/replay.ts';
import { oneLine, plural } from '../../shared/format.ts';
import type { Verdict } from '../../shared/replay/changes.ts';
import { describeLatency } from '../../shared/replay/report.ts';
import { nearestIndex, toggled } from '../ui/lists.ts';
import { VirtualList, type VirtualListHandle } from '../ui/virtual-list.tsx';
import { changeSetup, useSetup } from './setup.ts';

const ROW_HEIGHT = 44;

export const TONES: Record<Verdict, string> = {
  same: 'good',
  changed: 'error',
  failed: 'error',
  skipped: 'warning',
  'not compared': 'dim',
};

const canLeaveOut = ({ row, isHandshake }: StepRow): boolean => row !== undefined && !isHandshake;

function verdictOf({ verdict, differences, mayWrite }: StepRow): ReactNode {
  if (!verdict) return mayWrite && <small className="warning">may write</small>;
  return <small className={TONES[verdict]}>{differences > 0 ? plural(differences, 'difference') : verdict}</small>;
}

export function StepList({
  path,
  page,
  current,
  onRange,
}: {
  path: string;
  page: StepPage;
  current?: number;
  onRange(first: number): void;
}): ReactNode {
  const { without } = useSetup(path);
  const list = useRef<VirtualListHandle>(null);
  const at = page.steps.findIndex(({ index }) => index === current);
  const toggle = (step: StepRow): void => {
    if (canLeaveOut(step)) changeSetup(path, { without: toggled(without, step.row!) });
  };
  const move = (rows: number): void => {
    const position = nearestIndex(page.start + at + rows, page.total);
    list.current?.reveal(position);
    const step = page.steps[position - page.start];
    if (step) changeSetup(path, { step: step.index });
  };
  const onSpace = (event: KeyboardEvent): void => {
    if (event.key !== ' ' || at < 0) return;
    event.preventDefault();
    toggle(page.steps[at]!);
  };
  return (
    <VirtualList
      ref={list}
      role="listbox"
      aria-label="Steps"
      aria-activedescendant={`step-${current}`}
      count={page.total}
      rowHeight={ROW_HEIGHT}
      loaded={{ start: page.start, count: page.steps.length }}
      onRange={onRange}
      onStep={move}
      onKeyDownCapture={onSpace}
    >
      {(position) => {
        const step = page.steps[position - page.start];
        if (!step) return <div key={position} style={{ height: ROW_HEIGHT }} />;
        const { index, row, method, subject, hint, isHandshake } = step;
        const isChosen = row === undefined || !without.includes(row);
        return (
          // The list's own keys move the selection, and Space leaves a step out.
          // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus
          <div
            key={position}
            id={`step-${index}`}
            className="replay-step line"
            role="option"
            aria-selected={index === current}
            aria-checked={isChosen}
            onClick={() => changeSetup(path, { step: index })}
          >
            {/* An option holds no control of its own, so this box is for the mouse alone. */}
            <span
              className="replay-tick"
              aria-hidden
              title={canLeaveOut(step) ? 'Send this step (Space)' : undefined}
              data-fixed={!canLeaveOut(step)}
              onClick={() => toggle(step)}
            >
              {isChosen ? <SquareCheck /> : <Square />}
            </span>
            <div className="grow">
              <div className="line">
                <span className="grow clipped">
                  <span className={subject ? 'dim' : ''}>{oneLine(method, 80)}</span> {oneLine(subject, 200)}
                </span>
                {verdictOf(step)}
              </div>
              <div className="line dim">
                <small className="grow clipped">{isHandshake ? 'handshake' : oneLine(hint, 200)}</small>
                <small>{describeLatency(step)}</small>
              </div>
            </div>
          </div>
        );
      }}
    </VirtualList>
  );
}
