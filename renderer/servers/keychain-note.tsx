import type { ReactNode } from 'react';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import type { Target } from '../../shared/servers/settings.ts';
import { useStore } from '../store.ts';
import { Note } from '../ui/note.tsx';

export const NO_KEYCHAIN =
  'There is no system keychain here, so secrets stay in memory and are asked for again after you quit.';

/** Says which values count as secrets, and where they will be kept. */
export function KeychainNote({ target }: { target?: Target }): ReactNode {
  const hasKeychain = useStore(({ app }) => app.hasKeychain);
  const labels = target ? Object.keys(concealTarget(target).secrets) : [];
  if (labels.length === 0) return undefined;
  const text = hasKeychain ? 'Secrets are encrypted with the system keychain.' : NO_KEYCHAIN;
  return <Note note={{ severity: 'info', title: `Masked in captures: ${labels.join(', ')}`, text }} />;
}
