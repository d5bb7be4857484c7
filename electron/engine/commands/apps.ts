import type { McpAppCommands } from '../../../shared/api/apps.ts';
import type { Workspace } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export function mcpAppCommands(_workspace: Workspace): Handlers<McpAppCommands> {
  return {};
}
