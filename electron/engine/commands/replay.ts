import type { ReplayCommands } from '../../../shared/api/replay.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function replayCommands(_workspace: Workspace): Handlers<ReplayCommands> {
  return {};
}
