import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { showToast, useStore } from './store.ts';
import { IconButton } from './ui/icon-button.tsx';

const UNDO_MS = 15_000;

/** A problem stays until it is dismissed. News, and an offer to undo, pass by themselves. */
export function Toast(): ReactNode {
  const toast = useStore((store) => store.toast);
  useEffect(() => {
    const timer = toast?.undo || toast?.isNews ? setTimeout(showToast, UNDO_MS, undefined) : undefined;
    return () => clearTimeout(timer);
  }, [toast]);
  if (!toast) return undefined;
  const undo = (): void => {
    toast.undo!();
    showToast(undefined);
  };
  return (
    <div className="toast line" role={toast.undo || toast.isNews ? 'status' : 'alert'}>
      <p className="prose grow">{toast.text}</p>
      {toast.undo && (
        <button className="button" onClick={undo}>
          Undo
        </button>
      )}
      <IconButton label="Dismiss" onClick={() => showToast(undefined)}>
        <X />
      </IconButton>
    </div>
  );
}
