import type { ReactNode } from 'react';

export function SearchDialog(): ReactNode {
  return undefined;
}
