import { Check, Copy, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';

export function CopyButton({
  label,
  showsLabel,
  getText,
}: {
  label: string;
  showsLabel?: boolean;
  getText(): Promise<string> | string;
}): ReactNode {
  const [outcome, setOutcome] = useState<'copied' | 'failed'>();
  useEffect(() => {
    const timer = setTimeout(setOutcome, 1500, undefined);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = async (): Promise<void> => navigator.clipboard.writeText(await getText());
  return (
    <button
      type="button"
      className={showsLabel ? 'button' : 'icon-button'}
      aria-label={label}
      title={label}
      onClick={() =>
        copy().then(
          () => setOutcome('copied'),
          () => setOutcome('failed'),
        )
      }
    >
      {outcome === 'copied' ? <Check className="good" /> : outcome === 'failed' ? <X className="error" /> : <Copy />}
      {showsLabel && label}
    </button>
  );
}
