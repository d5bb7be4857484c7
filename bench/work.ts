/** The calls that both products make, and a way to time a whole command. */
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { ROOT } from '../e2e/support/servers.ts';

export interface ToolCall {
  tool: string;
  values: Record<string, string | number | boolean>;
}

export const ECHO: ToolCall = { tool: 'echo', values: { text: 'hello' } };
export const LOGS: ToolCall = { tool: 'flood', values: { count: 100_000 } };
export const PROGRESS: ToolCall = { tool: 'flood', values: { count: 100_000, progress: true } };
export const textOf = (bytes: number): ToolCall => ({ tool: 'large', values: { bytes } });
export const STRUCTURE: ToolCall = { tool: 'large', values: { bytes: 10_000_000, structured: true } };

export interface Timed {
  took: number;
  stdout: string;
  stderr: string;
}

/** `expected` is proof, in the output, that the work was done. */
export function timeCommand([command, ...args]: string[], expected: string, env: NodeJS.ProcessEnv = {}): Timed {
  const began = performance.now();
  const { stdout, stderr } = spawnSync(command!, args, { maxBuffer: 2 ** 29, env: { ...process.env, ...env } });
  const took = performance.now() - began;
  if (!stdout.includes(expected) && !stderr.includes(expected))
    throw new Error(`${args.join(' ')} did not print ${expected}:\n${stderr.subarray(0, 2000)}`);
  return { took, stdout: stdout.subarray(0, 2000).toString(), stderr: stderr.toString() };
}

/** It prints the time of the request alone on stderr. */
export function floorCommand(node: string, server: string[], call?: ToolCall): string[] {
  const request = call
    ? ['tools/call', JSON.stringify({ name: call.tool, arguments: call.values })]
    : ['tools/list', '{}'];
  return [node, path.join(ROOT, 'bench/floor.cjs'), ...request, ...server];
}
