import type { ReactNode } from 'react';
import { RenameDialog } from './documents/rename-dialog.tsx';
import { SearchDialog } from './documents/search-dialog.tsx';
import { TrimDialog } from './documents/trim-dialog.tsx';
import { HostTapDialog } from './host-taps/host-tap-dialog.tsx';
import { ApproveDialog } from './hosts/approve-dialog.tsx';
import { ExportDialog } from './hosts/export-dialog.tsx';
import { ImportDialog } from './hosts/import-dialog.tsx';
import { SaveCallDialog } from './loop/save-call-dialog.tsx';
import { WatchDialog } from './loop/watch-dialog.tsx';
import { MockDialog } from './mocks/mock-dialog.tsx';
import { Palette } from './palette/palette.tsx';
import { SecretsDialog } from './servers/secrets-dialog.tsx';
import { ServerDialog } from './servers/server-dialog.tsx';
import type { Selected, Session } from './session/session.ts';
import { AboutDialog, ShortcutsDialog } from './shortcuts/help-dialogs.tsx';
import { CleanUpDialog, OpenCaptureDialog } from './sidebar/capture-dialogs.tsx';
import { TrashDialog } from './sidebar/trash-dialog.tsx';
import { type OpenDialog, useStore } from './store.ts';
import { ListenDialog } from './taps/listen-dialog.tsx';
import { NoteDialog } from './timeline/note-dialog.tsx';
import { ExportCaptureDialog } from './transfer/export-capture-dialog.tsx';

export function Dialogs({
  dialog,
  selected,
  session,
}: {
  dialog?: OpenDialog;
  selected?: Selected;
  session?: Session;
}): ReactNode {
  const server = useStore(({ app }) => app.servers.find(({ id }) => dialog && 'id' in dialog && id === dialog.id));
  switch (dialog?.kind) {
    case undefined:
      return undefined;
    case 'server':
      return <ServerDialog server={server} initial={server?.settings ?? dialog.settings} />;
    case 'secrets':
      return server && <SecretsDialog server={server} />;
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
    case 'rename':
      return <RenameDialog path={dialog.path} />;
    case 'trim':
      return <TrimDialog path={dialog.path} />;
    case 'export-capture':
      return <ExportCaptureDialog path={dialog.path} />;
    case 'mock':
      return <MockDialog path={dialog.path} />;
    case 'search':
      return <SearchDialog />;
    case 'listen':
      return <ListenDialog initialUrl={dialog.url} />;
    case 'host-tap':
      return <HostTapDialog />;
    case 'cleanup':
      return <CleanUpDialog />;
    case 'open':
      return <OpenCaptureDialog />;
    case 'note':
      return <NoteDialog path={dialog.path} row={dialog.row} note={dialog.note} />;
    case 'trash':
      return <TrashDialog />;
    case 'shortcuts':
      return <ShortcutsDialog />;
    case 'about':
      return <AboutDialog />;
    default:
      return <Palette selected={selected} session={session} />;
  }
}
