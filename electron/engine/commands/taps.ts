import type { TapCommands } from '../../../shared/api/taps.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function tapCommands(_workspace: Workspace): Handlers<TapCommands> {
  return {};
}
