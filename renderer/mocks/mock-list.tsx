import type { ReactNode } from 'react';

export function MockList(): ReactNode {
  return undefined;
}
