/** A server's saved calls on disk. The file is read afresh each time, since people edit it and pull it. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { NO_SAVED_CALLS, parseSavedCalls, type SavedCall, withSavedCall } from '../../../shared/servers/saved-calls.ts';
import { dataFolder, ensureFolder, readText } from '../data-folder.ts';
import { reasonOf } from '../failure.ts';
import { replaceFile } from '../replace-file.ts';
import type { SavedServer } from './store.ts';

/** Names a tool with its arguments, so that a changed call is never taken for the one that was run or allowed. */
export function keyOfCall(tool: string, args: string): string {
  return createHash('sha256')
    .update(`${JSON.stringify(tool)}${args}`)
    .digest('base64url')
    .slice(0, 22);
}

export const ownCallsFile = (id: string): string => dataFolder('calls', `${id}.json`);

export function callsFileOf({ id, demo, callsFile, settings: { name, target } }: SavedServer): string {
  return (
    callsFile ??
    (target.transport === 'stdio' && !demo
      ? path.join(target.cwd, `${name.replace(/[^\w.-]+/g, '-')}.calls.json`)
      : ownCallsFile(id))
  );
}

const textOf = (file: string): string => (fs.existsSync(file) && readText(file)) || NO_SAVED_CALLS;

export function readCalls(file: string): { calls: SavedCall[]; problems: string[] } {
  try {
    return parseSavedCalls(textOf(file));
  } catch (error) {
    return { calls: [], problems: [`Could not read ${file}: ${reasonOf(error)}`] };
  }
}

export function writeCall(file: string, name: string, call: Omit<SavedCall, 'name'> | undefined): void {
  try {
    ensureFolder(path.dirname(file));
    replaceFile(file, () => withSavedCall(textOf(file), name, call));
  } catch (error) {
    throw new Error(`Could not write ${file}: ${reasonOf(error)}`, { cause: error });
  }
}
