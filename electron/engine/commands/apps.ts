import * as z from 'zod/mini';
import { APP_METHODS, type McpAppCommands } from '../../../shared/api/apps.ts';
import { AppList } from '../apps/app-list.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, json, text } from './handlers.ts';

export function mcpAppCommands(workspace: Workspace): Handlers<McpAppCommands> {
  const apps = new AppList(workspace);
  return {
    openApp: [
      z.tuple([text, text, text]),
      (server, tool, ownPort) => apps.open(workspace.servers.get(server), tool, ownPort),
    ],
    appRequest: [
      z.tuple([text, z.object({ key: index, method: z.enum(APP_METHODS), params: json, isApproved: z.boolean() })]),
      (id, request) => {
        const app = apps.find(id);
        if (!app) throw new Error('The app, or its connection, has been closed.');
        return app.request(request);
      },
    ],
    cancelAppRequest: [z.tuple([text, index]), (id, key) => apps.find(id)?.cancel(key)],
    recordApp: [z.tuple([text, text, z.nullable(text)]), (id, ...event) => apps.find(id)?.record(...event)],
    closeApp: [z.tuple([text]), (id) => apps.close(id)],
  };
}
