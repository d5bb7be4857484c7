import type { ReactNode } from 'react';

export function TapList(): ReactNode {
  return undefined;
}
