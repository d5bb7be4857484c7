import * as z from 'zod/mini';
import type { CheckCommands } from '../../../shared/api/check.ts';
import { lineOf } from '../../../shared/servers/command-line.ts';
import { API_FORMATS, type ApiFormat } from '../../../shared/targets/export.ts';
import { TARGET_IDS } from '../../../shared/targets/ids.ts';
import { readHeader } from '../capture/header.ts';
import type { CheckRequest } from '../check/check-views.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, text } from './handlers.ts';

export function checkCommands(workspace: Workspace): Handlers<CheckCommands> {
  const { servers, background } = workspace;
  /** A tap's capture or a replay's has no owner, and its server must not clash with itself. */
  const neighboursOf = (path: string): string[] => {
    const running = servers.all
      .filter((server) => server !== workspace.ownerOf(path))
      .flatMap(({ entry: { capture, settings } }) =>
        capture && workspace.library.has(capture) ? { capture, line: lineOf(settings.target, false) } : [],
      );
    const own = running.length > 0 && !workspace.ownerOf(path) && readHeader(path).target;
    return running.filter(({ line }) => !own || line !== lineOf(own, false)).map(({ capture }) => capture);
  };
  const requestFor = (path: string, against?: string | null): CheckRequest => ({
    path: workspace.checkedCapture(path),
    silenced: workspace.silencedIn(path),
    neighbours: neighboursOf(path),
    against: against ? workspace.checkedCapture(against) : undefined,
  });
  return {
    check: [z.tuple([text, z.nullable(text)]), (path, against) => background.worker.check(requestFor(path, against))],
    checkTool: [
      z.tuple([text, text, z.nullable(z.enum(TARGET_IDS))]),
      (path, tool, target) => background.worker.checkTool(requestFor(path), tool, target),
    ],
    finishCheck: [z.tuple([text]), (path) => background.worker.finishCheck(workspace.checkedCapture(path))],
    exportTools: [
      z.tuple([text, z.enum(Object.keys(API_FORMATS) as ApiFormat[])]),
      (path, format) => background.worker.exportTools(workspace.checkedCapture(path), format),
    ],
    setSilenced: [
      z.tuple([text, z.array(z.object({ rule: text, tool: z.optional(text) }))]),
      (id, silenced) => servers.get(id).record.remember({ silenced }),
    ],
  };
}
