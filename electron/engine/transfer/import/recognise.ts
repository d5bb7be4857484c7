/** Tells a file's format from its beginning, whatever its name. */
import { JsonSpan } from '../../../../shared/json/span.ts';
import { UsageError } from '../../failure.ts';
import { CLAUDE_ENTRY, importClaudeLog } from './claude-log.ts';
import { importHar } from './har.ts';
import { importInspectorNetwork, importInspectorProtocol } from './inspector.ts';
import { importJsonRpcLines } from './json-rpc-lines.ts';
import { importMcpsnoop } from './mcpsnoop.ts';
import { isIndentedList, SourceFile } from './source-file.ts';
import type { Importer } from './source.ts';

export interface Format {
  name: string;
  importer: Importer;
}

const HAR: Format = { name: 'a HAR file', importer: importHar };
const PROTOCOL: Format = { name: 'an MCP Inspector protocol export', importer: importInspectorProtocol };
const NETWORK: Format = { name: 'an MCP Inspector network export', importer: importInspectorNetwork };
const MCPSNOOP: Format = { name: 'an mcpsnoop log', importer: importMcpsnoop };
const CLAUDE: Format = { name: 'a Claude Desktop log', importer: importClaudeLog };
const JSON_RPC: Format = { name: 'JSON-RPC lines', importer: importJsonRpcLines };

/** The text may stop anywhere, so its names are read without asking whether it is valid. */
function formatOfJson(text: string, isLine: boolean): Format | undefined {
  try {
    const root = JsonSpan.of(text);
    const [first, second] = root.type === 'array' ? root.children() : [root];
    const has = (...keys: string[]): boolean => [first, second].some((one) => keys.every((key) => one?.get(key)));
    if (isLine && has('session_id', 'direction')) return MCPSNOOP;
    if (isLine) return has('jsonrpc') || (has('method', 'id') && !has('url')) ? JSON_RPC : undefined;
    if (root.type === 'object')
      return ['entries', 'creator'].some((key) => root.get('log')?.get(key)) ? HAR : undefined;
    if (has('direction', 'message')) return PROTOCOL;
    return has('method') && (has('url') || has('requestHeaders')) ? NETWORK : undefined;
  } catch {
    return undefined;
  }
}

function formatOf({ beginning }: SourceFile): Format | undefined {
  const document = formatOfJson(beginning.replace(/^[ \t]*\/\/.*/gm, ''), false);
  if (document) return document;
  if (isIndentedList(beginning)) return formatOfJson(beginning, true);
  const lines = beginning.split('\n');
  // A server's stderr in Claude's log may be JSON, so its entries are looked for first.
  if (lines.some((line) => line.search(CLAUDE_ENTRY) === 0)) return CLAUDE;
  for (const line of lines) {
    const format = formatOfJson(line, true);
    if (format) return format;
  }
  return undefined;
}

export function recognise(file: SourceFile): Format {
  const format = formatOf(file);
  if (format) return format;
  if (file.beginning.startsWith('\ufffd\ufffd'))
    throw new UsageError(`${file.path} is not UTF-8. It may be UTF-16: save it as UTF-8.`);
  throw new UsageError(
    `${file.path} is not a Tapline capture, nor a format that Tapline imports: an MCP Inspector protocol or network export, an mcpsnoop log, HAR, a Claude Desktop log, or JSON-RPC messages, one a line.`,
  );
}

function inspect<T>(path: string, look: (file: SourceFile) => T): T {
  const file = new SourceFile(path);
  try {
    return look(file);
  } finally {
    file.close();
  }
}

/** Throws what importing it would, when it is of no known format. */
export const checkImportable = (path: string): void => void inspect(path, recognise);

/** `messages` is for bare JSON-RPC, which may as well be one reply that lists tools. */
export function trafficIn(path: string): 'messages' | 'log' | undefined {
  const format = inspect(path, formatOf);
  return format && (format === JSON_RPC ? 'messages' : 'log');
}
