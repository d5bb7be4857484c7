/** The findings by where they hold, and what is silenced. */
import type { ReactNode } from 'react';
import type { CheckSummary } from '../../shared/api/check.ts';
import { oneLine } from '../../shared/format.ts';
import type { Session } from '../session/session.ts';
import { usePlace } from '../store.ts';
import { GroupCard } from './group-card.tsx';
import { nameOfSilence, restore } from './silences.ts';
import { useOwner } from './use-check.ts';

type Groups = CheckSummary['groups'];

const isChange = ({ rule }: Groups[number]): boolean => rule.id.startsWith('contract/');
const isForSome = ({ findings }: Groups[number]): boolean => findings[0]!.targets !== undefined;

export function Findings({ session, groups }: { session: Session; groups: Groups }): ReactNode {
  const owner = useOwner(session);
  const { against } = usePlace();
  const silenced = owner?.silenced ?? [];
  const others = groups.filter((group) => !isChange(group));
  const section = (heading: string, own: Groups, none: string): ReactNode => (
    <section className="stack" aria-label={heading}>
      <h2 className="heading">{heading}</h2>
      {own.length === 0 && <p className="dim">{none}</p>}
      {own.map((group) => (
        <GroupCard key={`${group.severity} ${group.rule.id}`} session={session} group={group} />
      ))}
    </section>
  );
  return (
    <div className="body" role="group" aria-label="Findings" tabIndex={0}>
      <div className="stack findings">
        {against &&
          section('Changes since the other capture', groups.filter(isChange), 'No change to the tools was found.')}
        {section(
          'In every host',
          others.filter((group) => !isForSome(group)),
          'Nothing was found. Calls and their results are checked too, as they are made.',
        )}
        {section(
          'In some hosts and model APIs',
          others.filter(isForSome),
          'Nothing was found. “Will it work in…” shows each tool as a model will see it.',
        )}
        {silenced.length > 0 && (
          <section className="stack" aria-label="Silenced">
            <h2 className="heading">Silenced</h2>
            {silenced.map((silence, index) => (
              <div key={index} className="line">
                <code className="clipped">{oneLine(nameOfSilence(silence), 200)}</code>
                <button className="link" onClick={() => restore(owner!.id, silence)}>
                  Restore
                </button>
              </div>
            ))}
          </section>
        )}
      </div>
    </div>
  );
}
