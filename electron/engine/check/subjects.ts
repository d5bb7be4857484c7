/** What the command line can check: a capture, a file that imports as one, or a plain JSON file of tools. */
import path from 'node:path';
import { CAPTURE_EXTENSION } from '../../../shared/capture/record.ts';
import { clip } from '../../../shared/format.ts';
import { strictJson } from '../../../shared/json/jsonc.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { syntaxProblem } from '../../../shared/json/value.ts';
import { firedOnCatalog } from '../../../shared/rules/all-rules.ts';
import type { Fired } from '../../../shared/rules/findings.ts';
import type { Catalog } from '../../../shared/rules/rule.ts';
import { toolOf } from '../../../shared/rules/tool.ts';
import { WIRE } from '../../../shared/rules/wire/rules.ts';
import { CaptureReader } from '../capture/reader.ts';
import { readText } from '../data-folder.ts';
import { reasonOf, UsageError } from '../failure.ts';
import { needsImport } from '../transfer/needs-import.ts';
import { Checker } from './checker.ts';

export interface Subject {
  catalog: Catalog;
  /** Throws when a capture holds no list of tools. */
  listed(): Catalog;
  fired(): Fired[];
  reader?: CaptureReader;
  /** Its capture was made from the file, so the two have different lines. */
  isImported?: boolean;
}

export function captureSubject(file: string): Subject & { reader: CaptureReader } {
  const reader = new CaptureReader(file);
  while (reader.advance());
  const checker = new Checker(reader, 'whole');
  const fired = (): Fired[] => {
    while (checker.advance());
    return checker.fired;
  };
  return { catalog: checker.catalog, listed: () => checker.listedCatalog, fired, reader };
}

/** A list of tools, a `tools/list` result or reply, the output of `list --json`, or one tool. */
function listingIn(file: string): Subject {
  const text = readText(file);
  const root = JsonSpan.of(syntaxProblem(text) ? strictJson(text) : text);
  const result = root.get('result') ?? root;
  const list = root.type === 'array' ? root : result.get('tools');
  const single = root.get('inputSchema') && [root];
  const entries = list?.type === 'array' ? list.items : single;
  if (!entries)
    throw new Error(
      'it holds no "tools" list, and is neither a tool, a capture, an MCP Inspector export, an mcpsnoop or Claude Desktop log, HAR nor JSON-RPC lines.',
    );
  const announcedName = result.get('serverInfo')?.get('name')?.string;
  const catalog: Catalog = {
    tools: entries.map(({ raw }, index) => toolOf(raw, index)),
    serverName: path.parse(file).name,
    announcedName,
    instructions: result.get('instructions')?.string,
    revision: result.get('protocolVersion')?.string,
  };
  const cursor = result.get('nextCursor');
  const onCursor =
    cursor && cursor.type !== 'string'
      ? [{ rule: WIRE['cursor-type'], found: { message: `nextCursor is ${clip(cursor.raw, 60)}.` }, count: 1 }]
      : [];
  return { catalog, listed: () => catalog, fired: () => [...onCursor, ...firedOnCatalog(catalog)] };
}

/** `captureAt` gives the path of a capture for a file of traffic, importing it if need be. */
export async function fileSubject(file: string, captureAt: (file: string) => Promise<string>): Promise<Subject> {
  if (needsImport(file) && !file.endsWith(CAPTURE_EXTENSION)) {
    const traffic = (await import('../transfer/import/recognise.ts')).trafficIn(file);
    try {
      if (traffic !== 'log') return listingIn(file);
    } catch (error) {
      if (!traffic) throw new UsageError(`Could not read ${file}: ${reasonOf(error)}`);
    }
  }
  const capture = await captureAt(file);
  const subject = captureSubject(capture);
  if (subject.reader.timeline.entries.count === 0)
    throw new UsageError(`${file} holds no records, so there is nothing to check.`);
  return { ...subject, isImported: capture !== file };
}
