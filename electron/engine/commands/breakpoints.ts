import type { BreakpointCommands } from '../../../shared/api/breakpoints.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function breakpointCommands(_workspace: Workspace): Handlers<BreakpointCommands> {
  return {};
}
