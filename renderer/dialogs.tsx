import type { ReactNode } from 'react';
import { ApproveDialog } from './hosts/approve-dialog.tsx';
import { ExportDialog } from './hosts/export-dialog.tsx';
import { ImportDialog } from './hosts/import-dialog.tsx';
import { SaveCallDialog, WatchDialog } from './loop/loop-dialogs.tsx';
import { Palette } from './palette/palette.tsx';
import { ServerDialog } from './servers/server-dialog.tsx';
import { RemoveServerDialog, SecretsDialog } from './servers/small-dialogs.tsx';
import type { Session } from './session/session.ts';
import { CleanUpDialog, DeleteCaptureDialog, OpenCaptureDialog } from './sidebar/capture-dialogs.tsx';
import { type OpenDialog, useStore } from './store.ts';

export function Dialogs({ dialog, session }: { dialog?: OpenDialog; session?: Session }): ReactNode {
  const server = useStore(({ app }) => app.servers.find(({ id }) => dialog && 'id' in dialog && id === dialog.id));
  switch (dialog?.kind) {
    case undefined:
      return undefined;
    case 'server':
      return <ServerDialog server={server} initial={server?.settings ?? dialog.settings} />;
    case 'secrets':
      return server && <SecretsDialog server={server} />;
    case 'remove':
      return server && <RemoveServerDialog server={server} />;
    case 'approve':
      return server && <ApproveDialog server={server} />;
    case 'export':
      return server && <ExportDialog server={server} />;
    case 'watch':
      return server && <WatchDialog server={server} />;
    case 'save-call':
      return server && <SaveCallDialog server={server} tool={dialog.tool} json={dialog.json} />;
    case 'import':
      return <ImportDialog />;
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
