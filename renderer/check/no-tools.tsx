import type { ReactNode } from 'react';
import { Empty } from '../ui/note.tsx';

export function NoTools({ title }: { title: string }): ReactNode {
  return (
    <Empty title={title}>This capture holds no tools. Launch a server that lists some, or open a capture of one.</Empty>
  );
}
