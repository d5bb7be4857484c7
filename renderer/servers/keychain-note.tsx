import type { ReactNode } from 'react';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import { api } from '../api.ts';
import { useStore } from '../store.ts';
import { Note } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';

export const NO_KEYCHAIN =
  'There is no system keychain here, so secrets stay in memory and are asked for again after you quit.';

/** Says which values count as secrets, and where they will be kept. */
export function KeychainNote({
  line,
  folder,
  env = {},
}: {
  line: string;
  folder: string;
  env?: Record<string, string>;
}): ReactNode {
  const hasKeychain = useStore(({ app }) => app.hasKeychain);
  const { value: target } = useQuery(() => (line.trim() ? api.parseCommand(line, folder) : undefined), [line, folder]);
  const labels = target ? Object.keys(concealTarget({ ...target, env: { ...env, ...target.env } }).secrets) : [];
  if (labels.length === 0) return undefined;
  const text = hasKeychain ? 'Secrets are encrypted with the system keychain.' : NO_KEYCHAIN;
  return <Note note={{ severity: 'info', title: `Masked in captures: ${labels.join(', ')}`, text }} />;
}
