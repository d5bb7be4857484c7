import fs from 'node:fs';
import { type ResolvedTarget, resolveTarget } from '../electron/engine/arguments.ts';
import { reasonOf, UsageError } from '../electron/engine/failure.ts';
import type { Front, SharedPath } from '../electron/engine/mcp/front.ts';
import { serve } from '../electron/engine/mcp/serve.ts';
import type { TargetFlags } from '../electron/engine/target-flags.ts';
import { adviceOn } from './advice.ts';
import { type AnswerFlags, terminalAsker } from './answers.ts';
import { captureAt } from './capture-argument.ts';
import { EXIT, warn } from './output.ts';
import { withSecrets } from './secrets.ts';
import { onStopSignal } from './signals.ts';

export interface McpFlags extends Omit<TargetFlags, 'server'>, AnswerFlags {
  server?: string[];
  captures?: string[];
  allowWrites?: boolean;
}

/** Read once: naming a server approves it as it is now, and not as an agent may later edit it. */
async function namedServers(
  names: string[] | undefined,
  flags: TargetFlags,
  words: string[],
): Promise<ResolvedTarget[] | undefined> {
  const resolving = Array.from(new Set(names ?? [undefined]), (server) =>
    resolveTarget({ ...flags, server }, words, process.cwd()),
  );
  const named = (await Promise.all(resolving)).filter((one) => one !== undefined);
  if (named.length > 0) return named;
  if (Object.keys(flags).length === 0) return undefined;
  throw new UsageError("A server's options need a TARGET. Without one, saved servers run only as they were approved.");
}

async function sharedAt(name: string): Promise<SharedPath> {
  let path: string;
  try {
    path = fs.realpathSync(name);
  } catch (error) {
    throw new UsageError(`Could not read ${name}: ${reasonOf(error)}.`);
  }
  return { name, path: fs.statSync(path).isDirectory() ? path : fs.realpathSync(await captureAt(path)) };
}

export async function mcp(given: McpFlags, words: string[]): Promise<number> {
  const { server, captures = [], allowWrites = false, elicit, sample, login, ...flags } = given;
  // This also keeps a server's question from ever being put to the terminal.
  if (process.stdin.isTTY)
    throw new UsageError(
      'An MCP host starts this command, as in: claude mcp add tapline -- tapline mcp -- node server.js',
    );
  const front: Front = {
    named: await namedServers(server, flags, words),
    shared: await Promise.all(captures.map(sharedAt)),
    allowWrites,
    secretsOf: (resolved) => withSecrets(resolved, flags),
    askerFor: ({ timeoutSeconds }) => terminalAsker({ elicit, sample, login }, timeoutSeconds * 1000),
    adviceOn,
  };
  // A wrong answer is refused now, and not at the agent's first call.
  terminalAsker({ elicit }, 0);
  const stop = new AbortController();
  onStopSignal((exitCode) => stop.abort(exitCode));
  await serve(front, stop.signal, warn);
  return (stop.signal.reason as number | undefined) ?? EXIT.fine;
}
