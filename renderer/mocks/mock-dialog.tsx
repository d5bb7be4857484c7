import type { ReactNode } from 'react';

export function MockDialog(_props: { path: string }): ReactNode {
  return undefined;
}
