import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Modal } from './dialog.tsx';
import { IconButton } from './icon-button.tsx';

/** A dialog with nothing to submit. */
export function Sheet({
  title,
  className,
  onClose,
  children,
}: {
  title: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  return (
    <Modal label={title} className={className} closesOnOutsideClick onClose={onClose}>
      <div className="stack">
        <div className="line">
          <h2 className="grow">{title}</h2>
          <IconButton label="Close" onClick={onClose}>
            <X />
          </IconButton>
        </div>
        {children}
      </div>
    </Modal>
  );
}
