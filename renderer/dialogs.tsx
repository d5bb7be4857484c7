import type { ReactNode } from 'react';
import { Palette } from './palette/palette.tsx';
import { ServerDialog } from './servers/server-dialog.tsx';
import { RemoveServerDialog, SecretsDialog } from './servers/small-dialogs.tsx';
import type { Session } from './session/session.ts';
import { CleanUpDialog, DeleteCaptureDialog, OpenCaptureDialog } from './sidebar/capture-dialogs.tsx';
import { type OpenDialog, useStore } from './store.ts';

export function Dialogs({ dialog, session }: { dialog: OpenDialog; session?: Session }): ReactNode {
  const server = useStore(({ app }) => app.servers.find(({ id }) => 'id' in dialog && id === dialog.id));
  switch (dialog.kind) {
    case 'server':
      return <ServerDialog server={server} initial={server?.settings ?? dialog.settings} />;
    case 'secrets':
      return server && <SecretsDialog server={server} />;
    case 'remove':
      return server && <RemoveServerDialog server={server} />;
    case 'delete':
      return <DeleteCaptureDialog path={dialog.path} />;
    case 'cleanup':
      return <CleanUpDialog />;
    case 'open':
      return <OpenCaptureDialog />;
    default:
      return <Palette session={session} />;
  }
}
