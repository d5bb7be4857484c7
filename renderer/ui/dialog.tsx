import './dialog.css';
import { type FormEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { messageOf } from '../../shared/format.ts';
import { Alert } from './note.tsx';

interface ModalProps {
  label: string;
  onClose(): void;
  className?: string;
  /** Set where a stray click would lose nothing. */
  closesOnOutsideClick?: boolean;
  children: ReactNode;
}

export function Modal({ label, onClose, className = '', closesOnOutsideClick, children }: ModalProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    // Closing, unlike removal, gives the focus back.
    return () => dialog.close();
  }, []);
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-noninteractive-element-interactions
    <dialog
      ref={element}
      className={`dialog ${className}`}
      aria-label={label}
      onCancel={onClose}
      onClick={({ target }) => closesOnOutsideClick && target === element.current && onClose()}
    >
      {children}
    </dialog>
  );
}

interface FormDialogProps {
  title: string;
  action: string;
  /** Stands opposite the buttons. */
  aside?: ReactNode;
  danger?: boolean;
  disabled?: boolean;
  /** A failure is shown in the dialog, which stays open with all that was typed. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({
  title,
  action,
  aside,
  danger,
  disabled,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  const [status, setStatus] = useState<{ busy?: boolean; problem?: string }>({});
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (disabled || status.busy) return;
    setStatus({ busy: true });
    onSubmit().then(onClose, (error: unknown) => setStatus({ problem: messageOf(error) }));
  };
  return (
    <Modal label={title} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <div className="line wrap dialog-buttons">
          <Alert text={status.problem} />
          {aside}
          <span className="grow" />
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          {/* While it is busy it keeps the focus, for another try if it fails. */}
          <button className={`button ${danger ? 'danger' : 'primary'}`} disabled={disabled} aria-disabled={status.busy}>
            {action}
          </button>
        </div>
      </form>
    </Modal>
  );
}
