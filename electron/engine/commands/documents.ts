import * as z from 'zod/mini';
import { type DocumentCommands, MAX_NAME_LENGTH, MAX_NOTE_LENGTH } from '../../../shared/api/documents.ts';
import { WORK_KINDS } from '../../../shared/api/work.ts';
import { newCapturePath } from '../capture/library.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, text } from './handlers.ts';

const name = text.check(z.trim(), z.minLength(1), z.maxLength(MAX_NAME_LENGTH));
const note = text.check(z.trim(), z.maxLength(MAX_NOTE_LENGTH));
const choice = z.object({ filter: text, range: z.optional(z.tuple([index, index])) });

export function documentCommands(workspace: Workspace): Handlers<DocumentCommands> {
  const { background, library } = workspace;
  const withoutSecrets = (file: string, typed: string): string =>
    workspace.ownerOf(file)?.record.masker.text(typed) ?? typed;
  return {
    renameCapture: [z.tuple([text, name]), (file, given) => workspace.renameCapture(file, withoutSecrets(file, given))],
    setNote: [
      z.tuple([text, index, note]),
      (file, row, typed) =>
        background.worker.appendNote(workspace.checkedCapture(file), row, withoutSecrets(file, typed)),
    ],
    trimCapture: [
      z.tuple([text, choice, name]),
      async (file, rows, typed) => {
        const given = withoutSecrets(file, typed);
        const trimmed = newCapturePath(given);
        await background.worker.trim(workspace.checkedCapture(file), rows, given, trimmed);
        library.rename(trimmed, given);
        workspace.changed();
        return trimmed;
      },
    ],
    searchCapture: [
      z.tuple([text, text, text]),
      (id, file, filter) => background.worker.search(id, workspace.checkedCapture(file), filter),
    ],
    endSearch: [z.tuple([text]), (id) => background.worker.endSearch(id)],
    cancelWork: [z.tuple([z.enum(WORK_KINDS), text]), (kind, file) => background.worker.cancelWork(kind, file)],
  };
}
