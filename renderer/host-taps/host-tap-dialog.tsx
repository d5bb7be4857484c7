import type { ReactNode } from 'react';

export function HostTapDialog(): ReactNode {
  return undefined;
}
