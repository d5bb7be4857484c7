import type { ReactNode } from 'react';

export function RenameDialog(_props: { path: string }): ReactNode {
  return undefined;
}
