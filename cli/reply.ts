/** What `call` and `send` share: JSON from a flag, progress, and printing the reply. */
import type { Reply } from '../electron/engine/client/peer.ts';
import { UsageError } from '../electron/engine/failure.ts';
import { adviceFor } from '../electron/engine/http/causes.ts';
import { formatBytes, formatCount } from '../shared/format.ts';
import { JsonSpan } from '../shared/json/span.ts';
import { asString, type JsonObject, syntaxProblem } from '../shared/json/value.ts';
import { compact, indent } from '../shared/json/write.ts';
import { MAX_NESTING } from '../shared/limits.ts';
import { describeError } from '../shared/protocol/message.ts';
import { EXIT, type ExitCode, print, printJson, status, warn } from './output.ts';

export function jsonOfFlag(flag: string, text: string): string {
  const problem = syntaxProblem(text.trim());
  if (problem) throw new UsageError(`${flag} is not valid JSON: ${problem}`);
  if (JsonSpan.of(text).depth > MAX_NESTING)
    throw new UsageError(
      `${flag} is nested more than ${formatCount(MAX_NESTING)} levels deep, which is Tapline's limit.`,
    );
  return compact(text.trim());
}

export function progressPrinter(): (progress: JsonObject) => void {
  const pause = process.stderr.isTTY ? 100 : 1000;
  let printedAt = -Infinity;
  return ({ progress, total, message }) => {
    if (performance.now() - printedAt < pause && progress !== total) return;
    printedAt = performance.now();
    status(
      `progress ${Number(progress)}${typeof total === 'number' ? ` of ${total}` : ''} ${asString(message) ?? ''}`.trim(),
    );
  };
}

function describeBlock(block: JsonSpan): string {
  const type = block.get('type')?.string;
  const text = block.get('text')?.string;
  if (type === 'text' && text !== undefined) return text;
  const data = block.get('data')?.string;
  if (data === undefined) return indent(block.raw);
  return `[${type}, ${block.get('mimeType')?.string}, ${formatBytes(Buffer.byteLength(data, 'base64'))}; --json has the data]`;
}

function describeToolResult(result: JsonSpan): string {
  const parts = (result.get('content')?.items ?? []).map(describeBlock);
  const structured = result.get('structuredContent')?.raw;
  // Servers are told to repeat their structured result as text, and once is enough.
  const isRepeated =
    structured !== undefined &&
    parts.some((part) => part === structured || (/^\s*[{[]/.test(part) && compact(part) === compact(structured)));
  if (structured !== undefined && !isRepeated)
    parts.push(`${parts.length > 0 ? '\nstructuredContent:\n' : ''}${indent(structured)}`);
  return parts.length > 0 ? parts.join('\n') : indent(result.raw);
}

export function printReply(reply: Reply, style: 'json' | 'tool' | 'plain'): ExitCode {
  status();
  const value = reply.value();
  if (style === 'json') printJson(reply.failed ? `{"error":${value.raw}}` : value.raw);
  else if (!reply.failed) print(style === 'tool' ? describeToolResult(value) : indent(value.raw));
  else {
    const data = value.get('data');
    warn(`The server answered with an error: ${describeError(reply.body)}${data ? `\n${indent(data.raw)}` : ''}`);
  }
  if (reply.failed && reply.status! >= 400)
    warn(`It came with HTTP ${reply.status}. ${adviceFor(reply.status)}`.trim());
  if (reply.flaw) warn(`The reply is not valid JSON-RPC. ${reply.flaw}`);
  const isToolError = reply.body.isError === true;
  if (isToolError && style !== 'json') warn('The tool reported an error.');
  return reply.failed || isToolError || value.type !== 'object' ? EXIT.found : EXIT.fine;
}
