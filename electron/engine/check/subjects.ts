/** What the command line can check: a capture, or a plain JSON file of tools. */
import path from 'node:path';
import { CAPTURE_EXTENSION } from '../../../shared/capture/record.ts';
import { strictJson } from '../../../shared/json/jsonc.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { firedOnCatalog } from '../../../shared/rules/all-rules.ts';
import type { Fired } from '../../../shared/rules/findings.ts';
import type { Catalog } from '../../../shared/rules/rule.ts';
import { toolOf } from '../../../shared/rules/tool.ts';
import { readHeader } from '../capture/header.ts';
import { CaptureReader } from '../capture/reader.ts';
import { readText } from '../data-folder.ts';
import { reasonOf, UsageError } from '../failure.ts';
import { Checker } from './checker.ts';

export interface Subject {
  catalog: Catalog;
  /** Throws when a capture holds no list of tools. */
  listed(): Catalog;
  fired(): Fired[];
  reader?: CaptureReader;
}

export function captureSubject(file: string): Required<Subject> {
  const reader = new CaptureReader(file);
  while (reader.advance());
  const checker = new Checker(reader, 'whole');
  const fired = (): Fired[] => {
    while (checker.advance());
    return checker.fired;
  };
  return { catalog: checker.catalog, listed: () => checker.listedCatalog, fired, reader };
}

function isCapture(file: string): boolean {
  try {
    return file.endsWith(CAPTURE_EXTENSION) || Boolean(readHeader(file));
  } catch {
    return false;
  }
}

/** A list of tools, a `tools/list` result or reply, the output of `list --json`, or one tool. */
function catalogIn(file: string): Catalog {
  const root = JsonSpan.of(strictJson(readText(file)));
  const result = root.get('result') ?? root;
  const list = root.type === 'array' ? root : result.get('tools');
  const entries = list?.type === 'array' ? list.items : root.get('inputSchema') ? [root] : undefined;
  if (!entries) throw new Error('it holds no "tools" list, and is neither a tool nor a capture.');
  const announcedName = result.get('serverInfo')?.get('name')?.string;
  return {
    tools: entries.map(({ raw }, index) => toolOf(raw, index)),
    serverName: path.parse(file).name,
    announcedName,
    instructions: result.get('instructions')?.string,
    revision: result.get('protocolVersion')?.string,
  };
}

export function fileSubject(file: string): Subject {
  if (isCapture(file)) return captureSubject(file);
  try {
    const catalog = catalogIn(file);
    return { catalog, listed: () => catalog, fired: () => firedOnCatalog(catalog) };
  } catch (error) {
    throw new UsageError(`Could not read ${file}: ${reasonOf(error)}`);
  }
}
