import type { ReactNode } from 'react';
import { oneLine, plural } from '../../shared/format.ts';
import { consentKeyOf, type Session } from '../session/session.ts';
import { toggled } from '../ui/lists.ts';
import { changeSetup } from './setup.ts';
import { useTarget } from './use-target.ts';

/** The tools that may write, each to be allowed by name. */
export function Consent({ session, writers }: { session: Session; writers: string[] }): ReactNode {
  const { server, allowed } = useTarget(session);
  if (!server || writers.length === 0) return undefined;
  const allow = (names: string[]): void =>
    changeSetup(session.path, { allowed: names, allowedFor: consentKeyOf(server) });
  const hasAll = writers.every((name) => allowed.includes(name));
  return (
    <div className="bar line wrap replay-consent" role="group" aria-label="Allowed to write">
      <span className="dim">
        {plural(writers.length, 'tool')} may write, so {writers.length === 1 ? 'it runs' : 'they run'} only if you allow
        it:
      </span>
      {writers.map((name) => (
        <button
          key={name}
          className="pill"
          aria-pressed={allowed.includes(name)}
          onClick={() => allow(toggled(allowed, name))}
        >
          {allowed.includes(name) && <span aria-hidden>✓ </span>}
          {oneLine(name, 60)}
        </button>
      ))}
      <button className="link" onClick={() => allow(hasAll ? [] : writers)}>
        {hasAll ? 'Allow none' : 'Allow all'}
      </button>
    </div>
  );
}
