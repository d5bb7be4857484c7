import path from 'node:path';
import * as z from 'zod/mini';
import type { TransferCommands } from '../../../shared/api/transfer.ts';
import { EXPORT_EXTENSIONS, EXPORT_FORMATS, type ExportRequest } from '../../../shared/transfer/formats.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, text } from './handlers.ts';

export function transferCommands(workspace: Workspace): Handlers<TransferCommands> {
  const { background, library, options } = workspace;
  const askWhere = async ({ capture, format }: ExportRequest): Promise<string | undefined> => {
    const stem = library.get(capture)!.name.replace(/[^\p{L}\p{N}._-]+/gu, '-');
    const file = await options.pickSavePath?.(path.join(options.defaultFolder, `${stem}.${EXPORT_EXTENSIONS[format]}`));
    // It may be recording, and would go on into a file that is gone.
    if (file !== undefined && library.has(file))
      throw new Error(`${file} is one of the open captures. Choose another name.`);
    return file;
  };
  return {
    exportCapture: [
      z.tuple([z.object({ capture: text, format: z.enum(EXPORT_FORMATS), filter: text }), z.nullable(text)]),
      async (request, typed) => {
        workspace.checkedCapture(request.capture);
        const file = typed === null ? await askWhere(request) : workspace.fullPath(typed);
        if (file === undefined) return null;
        // The system's dialog has asked before it names a file that exists.
        return { ...(await background.worker.exportCapture(request, { file, replaces: typed === null })), file };
      },
    ],
    captureDiagram: [
      z.tuple([text, text]),
      (capture, filter) => background.worker.captureDiagram(workspace.checkedCapture(capture), filter),
    ],
  };
}
