import type { ProbeCommands } from '../../../shared/api/probe.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function probeCommands(_workspace: Workspace): Handlers<ProbeCommands> {
  return {};
}
