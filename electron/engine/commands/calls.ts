import * as z from 'zod/mini';
import type { CallCommands } from '../../../shared/api/calls.ts';
import { callsFileOf, ownCallsFile, writeCall } from '../servers/calls-file.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, json, text } from './handlers.ts';

export function callCommands(workspace: Workspace): Handlers<CallCommands> {
  const { servers, background } = workspace;
  const run = z.object({ capture: text, t: z.number() });
  return {
    loadDrafts: [
      z.tuple([text]),
      (id) =>
        Object.fromEntries(Array.from(servers.get(id).drafts.all, ([name, draft]) => [name, JSON.stringify(draft)])),
    ],
    saveDraft: [
      z.tuple([text, text, text]),
      (id, name, draft) => servers.get(id).drafts.set(name, JSON.parse(servers.get(id).record.masker.typed(draft))),
    ],
    mask: [z.tuple([text, json]), (id, value) => servers.get(id).record.masker.typed(value)],
    history: [z.tuple([text, text]), (id, tool) => servers.get(id).log.runsOf(tool)],
    compareRuns: [
      z.tuple([run, run]),
      (before, after) => {
        for (const { capture } of [before, after]) workspace.checkedCapture(capture);
        return background.worker.compareRuns(before, after);
      },
    ],
    savedCalls: [z.tuple([text]), (id) => servers.get(id).savedCalls()],
    saveCall: [
      z.tuple([text, z.object({ name: text.check(z.minLength(1)), tool: text, arguments: json }), text]),
      (id, { name, tool, arguments: args }, typed) => {
        const { record } = servers.get(id);
        const file = workspace.fullPath(typed);
        writeCall(file, name, { tool, arguments: record.masker.typed(args) });
        // Kept from now on, so that a new name for the server does not lose its calls. The data folder's
        // own file needs no path, which would not survive a move.
        const isOwn = file === ownCallsFile(id) && callsFileOf({ ...record.saved, callsFile: undefined }) === file;
        record.remember({ callsFile: isOwn ? undefined : file });
      },
    ],
    removeCall: [
      z.tuple([text, text]),
      (id, name) => {
        writeCall(callsFileOf(servers.get(id).record.saved), name, undefined);
        servers.get(id).log.revision++;
        workspace.changed();
      },
    ],
    allowCall: [
      z.tuple([text, text, z.boolean()]),
      (id, key, isAllowed) => {
        const { record } = servers.get(id);
        record.remember({
          allowedCalls: [
            ...(record.saved.allowedCalls ?? []).filter((other) => other !== key),
            ...(isAllowed ? [key] : []),
          ],
        });
      },
    ],
    runSavedCalls: [z.tuple([text]), (id) => servers.get(id).runSavedCalls()],
  };
}
