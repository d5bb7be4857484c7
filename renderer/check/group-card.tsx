/** One rule with the places where it fired. */
import { BellOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { escapeControls, formatCount, oneLine } from '../../shared/format.ts';
import type { Finding, Group } from '../../shared/rules/findings.ts';
import { TARGET_NAMES } from '../../shared/targets/ids.ts';
import { openLink } from '../actions.ts';
import type { Session } from '../session/session.ts';
import { attempt, setPlace, showRow } from '../store.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { silence } from './silences.ts';
import { useOwner } from './use-check.ts';

const SHOWN_AT_FIRST = 3;

interface GroupCardProps {
  session: Session;
  group: Group & { total?: number };
  /** Set where the tool is known already. */
  tool?: string;
}

function Place({
  path,
  finding: { tool, row, pointer },
  isAboutTool,
}: {
  path: string;
  finding: Finding;
  isAboutTool: boolean;
}): ReactNode {
  return (
    <>
      {tool !== undefined && !isAboutTool && (
        <button className="link mono" onClick={() => setPlace({ tab: 'tools', tools: tool })}>
          {oneLine(tool, 80)}
        </button>
      )}
      {pointer && (
        <code className="dim clipped" title={pointer}>
          {oneLine(pointer, 200)}
        </code>
      )}
      <span className="grow" />
      {row !== undefined && (
        <button className="link small" onClick={() => showRow(path, row)}>
          Show in timeline
        </button>
      )}
    </>
  );
}

export function GroupCard({
  session,
  group: { rule, severity, findings, total = findings.length },
  tool,
}: GroupCardProps): ReactNode {
  const owner = useOwner(session);
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? findings : findings.slice(0, SHOWN_AT_FIRST);
  return (
    <article className="note finding" data-severity={severity} aria-label={rule.id}>
      <div className="line">
        <h3 className="grow">
          {rule.title} {total > 1 && <span className="dim">· {formatCount(total)}</span>}
        </h3>
        <button className="link small mono" title={rule.source} onClick={() => attempt(openLink(rule.source))}>
          {rule.id}
        </button>
        {owner && (
          <IconButton
            label={`Silence ${rule.id} for ${tool ?? 'this server'}`}
            onClick={() => silence(owner.id, { rule: rule.id, tool })}
          >
            <BellOff />
          </IconButton>
        )}
      </div>
      <ul>
        {shown.map((finding, index) => (
          <li key={index}>
            <div className="line">
              <Place path={session.path} finding={finding} isAboutTool={tool !== undefined} />
            </div>
            <p className="prose">
              {escapeControls(finding.message)}
              {finding.count > 1 && <span className="dim"> ({formatCount(finding.count)} times)</span>}
            </p>
            {finding.targets && (
              <small className="dim">{finding.targets.map((id) => TARGET_NAMES[id]).join(', ')}</small>
            )}
          </li>
        ))}
      </ul>
      {shown.length < findings.length && (
        <button className="link small add" onClick={() => setShowsAll(true)}>
          Show {formatCount(findings.length - shown.length)} more
        </button>
      )}
      {showsAll && total > findings.length && (
        <small className="dim">tapline check --json lists all {formatCount(total)}.</small>
      )}
      {Array.from(new Set(shown.map(({ fix }) => fix)), (fix) => (
        <p key={fix} className="fix">
          {escapeControls(fix)}
        </p>
      ))}
    </article>
  );
}
