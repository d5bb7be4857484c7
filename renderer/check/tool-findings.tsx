import type { ReactNode } from 'react';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { useQuery } from '../use-query.ts';
import { GroupCard } from './group-card.tsx';
import { useSummary } from './use-check.ts';

/** Above a tool's form. It is one line until it is opened, so that a late answer barely moves the form. */
export function ToolFindings({ session, tool }: { session: Session; tool: string }): ReactNode {
  const summary = useSummary();
  const worst = summary?.tools.find(({ name }) => name === tool)?.worst;
  const isShown = worst === 'error' || worst === 'warning';
  const { value } = useQuery(() => (isShown ? api.checkTool(session.path, tool, null) : undefined), [summary, tool]);
  if (!isShown || !value?.groups.length) return undefined;
  return (
    <details className="tool-findings">
      <summary className={`clipped ${worst}`}>{value.groups.map(({ rule }) => rule.title).join(' · ')}</summary>
      <div className="stack">
        {value.groups.map((group) => (
          <GroupCard key={group.rule.id} session={session} group={group} tool={tool} />
        ))}
      </div>
    </details>
  );
}
