import type { ReactNode } from 'react';

export function ListenDialog(): ReactNode {
  return undefined;
}
