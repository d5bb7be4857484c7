/** One step: what differs, what was set aside, and both results side by side. */
import type { ReactNode } from 'react';
import type { Side, StepDetail as Detail } from '../../shared/api/replay.ts';
import { differingPart } from '../../shared/compare/differing-part.ts';
import { escapeControls, formatCount, oneLine } from '../../shared/format.ts';
import { ASIDE, type Change, labelOf } from '../../shared/replay/changes.ts';
import { ruleFor } from '../../shared/replay/ignore.ts';
import { describeCarried, describeLatency } from '../../shared/replay/report.ts';
import { TOKEN } from '../../shared/replay/tokens.ts';
import { showRow } from '../store.ts';
import { JsonText } from '../ui/json-text.tsx';
import { Note } from '../ui/note.tsx';
import { changeSetup, useSetup } from './setup.ts';
import { TONES } from './step-list.tsx';

/** The part that differs, widened to whole words. */
function Marked({ text, other, words }: { text?: string; other?: string; words?: string[] }): ReactNode {
  if (text === undefined) return <span className="dim">absent</span>;
  if (words)
    return text
      .split(new RegExp(`(${TOKEN.source})`))
      .map((part, index) =>
        words.includes(part) ? <mark key={index}>{escapeControls(part)}</mark> : escapeControls(part),
      );
  const { head, tail } = differingPart(text, other ?? '');
  const from = head - /\w*$/.exec(text.slice(0, head))![0].length;
  const to = text.length - tail + /^\w*/.exec(text.slice(text.length - tail))![0].length;
  return (
    <>
      {escapeControls(text.slice(0, from))}
      <mark>{escapeControls(text.slice(from, to))}</mark>
      {escapeControls(text.slice(to))}
    </>
  );
}

function Changes({
  title,
  changes,
  onIgnore,
}: {
  title: string;
  changes: Change[];
  onIgnore?(pointer: string): void;
}): ReactNode {
  if (changes.length === 0) return undefined;
  return (
    <section className="stack" aria-label={title}>
      <div className="line">
        <h3 className="heading grow">{title}</h3>
        <small className="dim">recorded on the left</small>
      </div>
      {changes.map(({ pointer, before, after, aside, words }, index) => (
        <div key={index} className="replay-change replay-sides" data-aside={aside}>
          <div className="line">
            <code className="grow prose">{oneLine(pointer || 'the whole reply', 300)}</code>
            {aside && <small className="dim">{ASIDE[aside]}</small>}
            {onIgnore && (
              <button className="link" aria-label={`Ignore ${pointer}`} onClick={() => onIgnore(pointer)}>
                Ignore
              </button>
            )}
          </div>
          <pre data-side="before">
            <Marked text={before} other={after} words={words} />
          </pre>
          <pre data-side="after">
            <Marked text={after} other={before} words={words} />
          </pre>
        </div>
      ))}
    </section>
  );
}

function Whole({
  name,
  side,
  path,
  missing,
}: {
  name: string;
  side?: Side;
  path?: string;
  missing: string;
}): ReactNode {
  return (
    <section className="labelled" aria-label={name}>
      <div className="line">
        <h3 className="heading grow">{name}</h3>
        {side && path && (
          <button className="link" onClick={() => showRow(path, side.row)}>
            Show row
          </button>
        )}
      </div>
      {side?.json ? (
        <pre>
          <JsonText json={side.json} length={side.json.length} />
        </pre>
      ) : (
        <p className="dim">{side ? 'No reply.' : missing}</p>
      )}
    </section>
  );
}

export function StepDetail({
  path,
  other,
  isDiff,
  detail,
}: {
  path: string;
  other?: string;
  isDiff?: boolean;
  detail: Detail;
}): ReactNode {
  const { ignored } = useSetup(path);
  const { result, before, after, moreChanges } = detail;
  const changes = result?.changes ?? [];
  const ratio =
    result?.msBefore && result.msAfter ? Math.round((result.msAfter / result.msBefore - 1) * 100) : undefined;
  return (
    <div className="body stack" role="region" aria-label="Step" tabIndex={0}>
      <div className="line wrap">
        <h2 className="replay-title">{oneLine(labelOf(detail), 200)}</h2>
        {result && (
          <span className="dim">
            {describeLatency(result)}
            {ratio !== undefined && ` (${ratio < 0 ? '−' : '+'}${formatCount(Math.abs(ratio))}%)`}
          </span>
        )}
        {result && <span className={`replay-verdict ${TONES[result.verdict]}`}>{result.verdict}</span>}
      </div>
      {result?.reason && (
        <Note note={{ severity: result.verdict === 'failed' ? 'error' : 'info', title: result.reason }} />
      )}
      {result?.carried?.map((value, index) => (
        <code key={index} className="dim prose">
          {oneLine(describeCarried(value), 300)}
        </code>
      ))}
      <Changes
        title="Differences"
        changes={changes.filter(({ aside }) => !aside)}
        onIgnore={(pointer) => changeSetup(path, { ignored: [...ignored, ruleFor(detail, pointer)] })}
      />
      <Changes title="Set aside" changes={changes.filter(({ aside }) => aside)} />
      {moreChanges > 0 && (
        <p className="dim">And {formatCount(moreChanges)} more, which the command line lists with --json.</p>
      )}
      {!result && <p className="dim">The new result appears here once this step is replayed or compared.</p>}
      <div className="replay-sides replay-replies">
        <Whole name="Recorded" side={before} path={path} missing="This capture does not have it." />
        {result && (
          <Whole
            name={isDiff ? 'Other capture' : 'New'}
            side={after}
            path={other}
            missing={isDiff ? 'The other capture does not have it.' : 'It was not sent.'}
          />
        )}
      </div>
    </div>
  );
}
