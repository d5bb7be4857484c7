import type { HostTapCommands } from '../../../shared/api/host-taps.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function hostTapCommands(_workspace: Workspace): Handlers<HostTapCommands> {
  return {};
}
