import type { ReactNode } from 'react';
import type { Session } from '../session/session.ts';

export function StatsView(_props: { session: Session }): ReactNode {
  return undefined;
}
