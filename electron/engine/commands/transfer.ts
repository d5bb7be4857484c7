import type { TransferCommands } from '../../../shared/api/transfer.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function transferCommands(_workspace: Workspace): Handlers<TransferCommands> {
  return {};
}
