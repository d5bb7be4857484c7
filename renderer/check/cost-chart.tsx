import { type ReactNode, useMemo } from 'react';
import type { CheckSummary } from '../../shared/api/check.ts';
import { formatCount, oneLine, plural } from '../../shared/format.ts';
import { setPlace } from '../store.ts';
import { NoTools } from './no-tools.tsx';

const CHARTED = 200;

export function CostChart({ tools }: Pick<CheckSummary, 'tools'>): ReactNode {
  const sorted = useMemo(() => tools.toSorted((a, b) => b.tokens - a.tokens), [tools]);
  const total = tools.reduce((sum, { tokens }) => sum + tokens, 0);
  if (tools.length === 0) return <NoTools title="No tools to weigh" />;
  return (
    <div className="body stack">
      <p>
        <strong>≈{formatCount(total)} tokens</strong> for {plural(tools.length, 'tool')}, in each request of a host that
        loads them all.{' '}
        <span className="dim">
          These are estimates: four characters of name, description and input schema make a token.
        </span>
      </p>
      <ul className="cost-chart" aria-label="Tokens by tool">
        {sorted.slice(0, CHARTED).map(({ name, tokens }, index) => (
          <li key={index}>
            <button className="link clipped" title={name} onClick={() => setPlace({ tab: 'tools', tools: name })}>
              {oneLine(name, 100)}
            </button>
            <span className="line">
              <i style={{ width: `${(80 * tokens) / sorted[0]!.tokens}%` }} />
              <small className="dim">≈{formatCount(tokens)}</small>
            </span>
          </li>
        ))}
      </ul>
      {tools.length > CHARTED && <p className="dim">The other {formatCount(tools.length - CHARTED)} are no heavier.</p>}
    </div>
  );
}
