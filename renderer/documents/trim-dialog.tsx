import type { ReactNode } from 'react';

export function TrimDialog(_props: { path: string }): ReactNode {
  return undefined;
}
