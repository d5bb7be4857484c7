import type { ReactNode } from 'react';

export function ExportCaptureDialog(_props: { path: string }): ReactNode {
  return undefined;
}
