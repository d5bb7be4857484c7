import type { ReactNode } from 'react';
import type { Session } from '../session/session.ts';

export function LoadView(_props: { session: Session }): ReactNode {
  return undefined;
}
