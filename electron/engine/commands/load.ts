import type { LoadCommands } from '../../../shared/api/load.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function loadCommands(_workspace: Workspace): Handlers<LoadCommands> {
  return {};
}
