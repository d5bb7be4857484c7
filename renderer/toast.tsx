import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { showToast, undoToast, useStore } from './store.ts';
import { IconButton } from './ui/icon-button.tsx';
import { keysFor } from './ui/keys.ts';

const SHOWN_MS = 15_000;

/** A problem stays until it is dismissed. News, and an offer to undo, pass by themselves. */
export function Toast(): ReactNode {
  const toast = useStore((store) => store.toast);
  const isCovered = useStore((store) => store.dialog !== undefined);
  const element = useRef<HTMLDivElement>(null);
  const passes = toast?.undo !== undefined || toast?.isNews === true;
  useEffect(() => {
    if (!passes || isCovered) return undefined;
    const timer = setInterval(
      () => element.current?.matches(':hover, :focus-within') || showToast(undefined),
      SHOWN_MS,
    );
    return () => clearInterval(timer);
  }, [toast, passes, isCovered]);
  if (!toast) return undefined;
  return (
    <div ref={element} className="toast line" role={passes ? 'status' : 'alert'}>
      <p className="prose grow">{toast.text}</p>
      {toast.undo && (
        <>
          <button className="button" onClick={undoToast}>
            Undo
          </button>
          <kbd className="keys">{keysFor('undo')}</kbd>
        </>
      )}
      <IconButton label="Dismiss" onClick={() => showToast(undefined)}>
        <X />
      </IconButton>
    </div>
  );
}
