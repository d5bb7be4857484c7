/** The tools of some running servers, as a model is offered them. */
import { modelNames } from '../../../shared/agent/tool-names.ts';
import type { AgentTool } from '../../../shared/api/agent.ts';
import { isVisibleTo } from '../../../shared/apps/extension.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { tryParse } from '../../../shared/json/value.ts';
import { isReadOnlyTool } from '../../../shared/protocol/calls.ts';
import type { ManagedServer } from '../servers/managed-server.ts';

export interface Offer {
  shown: AgentTool;
  server: ManagedServer;
  /** These two are unmasked. */
  ownName: string;
  definition: JsonSpan;
}

/** MCP Apps lets a server keep a tool for its own page. */
const isForModels = (definition: JsonSpan): boolean =>
  isVisibleTo('model', { _meta: tryParse(definition.get('_meta')?.raw ?? '{}') });

export async function offersOf(servers: ManagedServer[]): Promise<Offer[]> {
  const lists = await Promise.all(
    servers.map(async (server) => {
      const { tools } = (await server.connected()).connection;
      return tools.names.map((ownName) => ({ server, ownName, definition: tools.find(ownName)! }));
    }),
  );
  const found = lists.flat().filter(({ definition }) => isForModels(definition));
  const named = found.map(({ server, ownName }) => ({
    serverName: server.name,
    tool: server.record.masker.text(ownName),
  }));
  return modelNames(named).map((name, index) => {
    const { server, ownName, definition } = found[index]!;
    const shown = {
      server: server.record.saved.id,
      tool: named[index]!.tool,
      name,
      isReadOnly: isReadOnlyTool(definition),
    };
    return { shown, server, ownName, definition };
  });
}
