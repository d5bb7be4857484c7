import type { ReactNode } from 'react';
import { MAX_NAME_LENGTH } from '../../shared/api/documents.ts';
import { useStore } from '../store.ts';
import { InputField } from '../ui/fields.tsx';

export const useCaptureName = (path: string): string =>
  useStore(({ app }) => app.captures.find((capture) => capture.path === path)?.name ?? '');

export function NameField({ name, onChange }: { name: string; onChange(name: string): void }): ReactNode {
  return (
    <InputField
      label="Name"
      maxLength={MAX_NAME_LENGTH}
      value={name}
      onFocus={({ target }) => target.select()}
      onChange={onChange}
    />
  );
}
