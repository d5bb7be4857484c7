/** The gate between a renderer and the workspace: only these methods, and only with these arguments. */
import * as z from 'zod/mini';
import type { Answer, Commands } from '../../shared/api.ts';
import type { CaptureQueries } from '../../shared/capture/view.ts';
import { syntaxProblem } from '../../shared/json/value.ts';
import { compact } from '../../shared/json/write.ts';
import { LIST_NAMES } from '../../shared/protocol/catalog.ts';
import { reasonOf } from './failure.ts';
import { checked, settingsSchema } from './servers/settings-schema.ts';
import type { Workspace } from './workspace.ts';

type Signatures<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => unknown ? z.ZodMiniType<Args> : never;
};

const text = z.string();
/** On one line, as a frame needs it. */
const json = text.check(
  z.refine((value) => !syntaxProblem(value)),
  z.overwrite(compact),
);
const index = z.int().check(z.gte(0));
const list = z.enum(LIST_NAMES);

const COMMANDS: Signatures<Commands> = {
  state: z.tuple([]),
  takeRequest: z.tuple([]),
  parseCommand: z.tuple([text, text]),
  addServer: z.tuple([settingsSchema]),
  addDemoServer: z.tuple([]),
  updateServer: z.tuple([text, settingsSchema]),
  provideSecrets: z.tuple([text, z.record(text, text)]),
  removeServer: z.tuple([text]),
  startServer: z.tuple([text]),
  stopServer: z.tuple([text]),
  send: z.tuple([
    text,
    z.object({ method: text, params: z.optional(json), task: z.optional(z.enum(['required', 'asked'])) }),
  ]),
  sendBytes: z.tuple([text, text]),
  complete: z.tuple([text, json]),
  setSubscribed: z.tuple([text, text, z.boolean()]),
  answerAsk: z.tuple([text, index, z.union([z.object({ result: json }), z.object({ refusal: text })])]),
  changeLogin: z.tuple([text, z.enum(['refresh', 'expire', 'forget'])]),
  protocolSchemas: z.tuple([]),
  openLink: z.tuple([text]),
  cancelRequest: z.tuple([text, text]),
  loadDrafts: z.tuple([text]),
  saveDraft: z.tuple([text, text, text]),
  openCapture: z.tuple([z.nullable(text)]),
  deleteCaptures: z.tuple([z.array(text)]),
};

const QUERIES: Signatures<CaptureQueries> = {
  overview: z.tuple([]),
  rows: z.tuple([text, z.int(), index.check(z.lte(1000))]),
  position: z.tuple([text, index]),
  names: z.tuple([]),
  detail: z.tuple([index, z.int()]),
  children: z.tuple([index, index, index]),
  text: z.tuple([z.object({ entry: index, string: z.optional(index), from: index, length: index })]),
  hex: z.tuple([index, index, index]),
  catalog: z.tuple([list]),
  definition: z.tuple([list, index]),
  lastCall: z.tuple([text, text]),
  sentAt: z.tuple([z.number()]),
  changes: z.tuple([text]),
  curl: z.tuple([index]),
};

function run(workspace: Workspace, method: string, args: unknown[]): unknown {
  if (Object.hasOwn(COMMANDS, method)) {
    const name = method as keyof Commands;
    return (workspace[name] as (...args: unknown[]) => unknown)(...checked<unknown[]>(COMMANDS[name], args));
  }
  if (!Object.hasOwn(QUERIES, method)) throw new Error(`There is no method named ${method}.`);
  const name = method as keyof CaptureQueries;
  return workspace.query(checked(text, args[0]), name, checked<unknown[]>(QUERIES[name], args.slice(1)));
}

export async function dispatch(workspace: Workspace, method: unknown, args: unknown): Promise<Answer> {
  try {
    return { value: await run(workspace, checked(text, method), checked(z.array(z.unknown()), args)) };
  } catch (error) {
    return { error: reasonOf(error) };
  }
}
