import type { ReactNode } from 'react';
import { CopyButton } from '../ui/copy-button.tsx';

export function TapAddress({ address }: { address: string }): ReactNode {
  return (
    <span className="line">
      <code>{address}</code>
      <CopyButton label="Copy the tap's address" getText={() => address} />
    </span>
  );
}
