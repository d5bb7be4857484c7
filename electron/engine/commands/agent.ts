import type { AgentCommands } from '../../../shared/api/agent.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function agentCommands(_workspace: Workspace): Handlers<AgentCommands> {
  return {};
}
