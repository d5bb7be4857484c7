import type { MockCommands } from '../../../shared/api/mocks.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function mockCommands(_workspace: Workspace): Handlers<MockCommands> {
  return {};
}
