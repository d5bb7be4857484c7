/** What the tools share: their arguments, and how a result or an error leaves. */
import type { McpServer, ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { escapeControls, messageOf } from '../../../shared/format.ts';
import type { Front } from './front.ts';
import type { OpenCaptures } from './open-captures.ts';
import { clipBytes, MAX_RESULT_BYTES } from './pages.ts';
import type { Reach } from './reach.ts';
import type { Shelf } from './shelf.ts';

export interface Desk {
  front: Front;
  reach: Reach;
  shelf: Shelf;
  captures: OpenCaptures;
}

export interface Errand extends Desk {
  /** Aborts when the host cancels. */
  signal: AbortSignal;
  /** Tells a host that asked, which keeps it from timing out. */
  progress(message: string): void;
}

export interface Answer {
  text: string;
  isError: boolean;
}

export type Tool = (server: McpServer, desk: Desk) => void;

const PROGRESS_PAUSE_MS = 250;

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };

export const serverArgument = z.string().optional().describe('A name from list_servers. Not needed if there is one.');
export const captureArgument = z
  .string({ error: 'Pass a name from list_captures or from an earlier result' })
  .describe('A name from list_captures or from an earlier result.');
export const cursorArgument = z.int().min(0).optional().describe('From the previous page, to get the next.');

export function tool<Shape extends z.ZodRawShape>(
  name: string,
  { input, ...config }: { title: string; description: string; input: Shape; annotations: ToolAnnotations },
  run: (args: z.output<z.ZodObject<Shape>>, errand: Errand) => Promise<string | Answer>,
): Tool {
  // A misspelt argument is refused: dropping it would call a tool with none.
  const inputSchema: z.ZodObject = z.strictObject(input, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `Unknown key: ${issue.keys.join(', ')}. This tool takes ${Object.keys(input).join(', ')}`
        : undefined,
  });
  return (server, desk) =>
    void server.registerTool(name, { ...config, inputSchema }, async (args, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      let told = { count: 0, at: -Infinity };
      const progress = (message: string): void => {
        if (progressToken === undefined || performance.now() - told.at < PROGRESS_PAUSE_MS) return;
        told = { count: told.count + 1, at: performance.now() };
        const params = { progressToken, progress: told.count, message };
        mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
      };
      const answer = await run(args as z.output<z.ZodObject<Shape>>, {
        ...desk,
        signal: mcpReq.signal,
        progress,
      }).catch((error: unknown): Answer => ({ text: messageOf(error), isError: true }));
      const { text, isError } = typeof answer === 'string' ? { text: answer, isError: false } : answer;
      return { content: [{ type: 'text', text: clipBytes(escapeControls(text), MAX_RESULT_BYTES) }], isError };
    });
}
