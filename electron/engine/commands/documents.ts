import type { DocumentCommands } from '../../../shared/api/documents.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function documentCommands(_workspace: Workspace): Handlers<DocumentCommands> {
  return {};
}
