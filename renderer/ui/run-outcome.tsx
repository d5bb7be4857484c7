import type { ReactNode } from 'react';

interface RunOutcomeProps {
  label: string;
  hasFailed: boolean;
  isDone: boolean;
  children: ReactNode;
}

/** The totals of a probe or a replay: red at the first failure, and green only once it is done. */
export function RunOutcome({ label, hasFailed, isDone, children }: RunOutcomeProps): ReactNode {
  const goodTone = isDone ? 'good' : '';
  return (
    <strong role="status" aria-label={label} className={hasFailed ? 'error' : goodTone}>
      {children}
    </strong>
  );
}
