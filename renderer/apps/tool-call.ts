/** The call that an app shows, read from its capture. */
import type { CallToolResult } from '@modelcontextprotocol/client';
import { MAX_APP_LENGTH } from '../../shared/apps/extension.ts';
import type { CallOutcome, TextRange } from '../../shared/capture/view.ts';
import { formatBytes } from '../../shared/format.ts';
import { asObject, type JsonObject, tryParse } from '../../shared/json/value.ts';
import { api } from '../api.ts';

export type CallEnding = { result: CallToolResult } | { reason: string };

const objectAt = async (path: string, range: TextRange): Promise<JsonObject> =>
  asObject(tryParse((await api.text(path, range)).text));

export async function argumentsOfCall(path: string, row: number): Promise<JsonObject> {
  const { request } = await api.detail(path, row, -1);
  if (!request?.params) return {};
  if (request.params.length > MAX_APP_LENGTH)
    throw new Error(`The call's arguments are over ${formatBytes(MAX_APP_LENGTH)}, the most that an app is given.`);
  return asObject((await objectAt(path, { entry: request.entry, ...request.params })).arguments);
}

/** A call that ends in anything but a result is cancelled, as far as its app can tell. */
export async function endingOfCall(path: string, { row, reply, result }: CallOutcome): Promise<CallEnding> {
  if (row.status !== 'ok' && row.status !== 'tool error') return { reason: reply?.error ?? row.status };
  if (!result) return { reason: `The result is over ${formatBytes(MAX_APP_LENGTH)}, the most that an app is given.` };
  return { result: (await objectAt(path, result)) as CallToolResult };
}
