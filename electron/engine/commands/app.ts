import * as z from 'zod/mini';
import type { AppCommands } from '../../../shared/api.ts';
import { checkedLink } from '../../../shared/links.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, json, text } from './handlers.ts';

export function appCommands(workspace: Workspace): Handlers<AppCommands> {
  const { options, background, deletions } = workspace;
  return {
    state: [z.tuple([]), () => workspace.state()],
    takeRequest: [z.tuple([]), () => workspace.takeRequest()],
    pickFile: [z.tuple([z.enum(['capture', 'any'])]), async (kind) => (await options.pickFile?.(kind)) ?? null],
    openLink: [z.tuple([text]), (url) => options.openLink?.(checkedLink(url))],
    openCapture: [z.tuple([text]), (file) => workspace.openCapture(file)],
    deleteCaptures: [z.tuple([z.array(text)]), (files) => deletions.deleteCaptures(files)],
    eraseCaptures: [z.tuple([z.array(text)]), (files) => deletions.eraseCaptures(files)],
    restore: [z.tuple([text]), (id) => deletions.restore(id)],
    emptyTrash: [z.tuple([z.array(text)]), (ids) => deletions.empty(ids)],
    dismissStorageProblem: [z.tuple([text]), (problem) => workspace.dismissStorageProblem(problem)],
    installCommand: [z.tuple([]), async () => (await import('../install/path-command.ts')).installCommand()],
    protocolSchemas: [z.tuple([]), () => background.worker.protocolSchemas()],
    validate: [z.tuple([text, json]), (schema, value) => background.worker.validate(schema, value)],
  };
}
