/** The file of a server's named calls. It is meant to be read, edited and committed, so edits keep its comments. */
import { applyEdits, createScanner, findNodeAtLocation, modify } from 'jsonc-parser';
import { parseJsoncTree, strictJson } from '../json/jsonc.ts';
import { JsonSpan } from '../json/span.ts';
import { indent, objectOf } from '../json/write.ts';

export interface SavedCall {
  name: string;
  tool: string;
  /** JSON text. */
  arguments: string;
}

const FORMAT_VERSION = 1;
/** The library's formatter throws on an indent of 200 columns. */
const MAX_FORMATTED_DEPTH = 64;
export const NO_SAVED_CALLS = `{\n  "version": ${FORMAT_VERSION},\n  "calls": []\n}\n`;

function entriesOf(text: string): JsonSpan[] {
  const file = JsonSpan.of(strictJson(text));
  const version = Number(file.get('version')?.raw);
  if (version > FORMAT_VERSION) throw new Error(`it is in format ${version}, from a newer Tapline.`);
  if (file.get('calls')?.type !== 'array')
    throw new Error('it has no "calls" list, so it is not a file of saved calls.');
  return file.get('calls')!.items;
}

export function parseSavedCalls(text: string): { calls: SavedCall[]; problems: string[] } {
  const problems: string[] = [];
  const calls = entriesOf(text).flatMap((entry, index) => {
    const [name, tool] = [entry.get('name')?.string, entry.get('tool')?.string];
    if (name && tool) return { name, tool, arguments: entry.get('arguments')?.raw ?? '{}' };
    problems.push(`Call ${index + 1} needs a "name" and a "tool".`);
    return [];
  });
  const names = new Set<string>();
  const repeated = new Set(calls.map(({ name }) => name).filter((name) => names.size === names.add(name).size));
  for (const name of repeated) problems.push(`More than one call is named ${name}. Rename one.`);
  return { calls, problems };
}

/** A typed name need not match in what cannot be seen: how an accent is encoded, or which spaces there are. */
export function callsNamed(calls: SavedCall[], name: string): SavedCall[] {
  const asSeen = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();
  const exact = calls.filter((call) => call.name === name);
  return exact.length > 0 ? exact : calls.filter((call) => asSeen(call.name) === asSeen(name));
}

/** The library's own removal drops the comments nearby, and breaks a list that is written on one line. */
function withoutCall(text: string, index: number): string {
  const nodes = findNodeAtLocation(parseJsoncTree(text), ['calls'])!.children!;
  const commaAfter = (at: number): number | undefined => {
    const scanner = createScanner(text, true);
    scanner.setPosition(nodes[at]!.offset + nodes[at]!.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const { offset, length } = nodes[index]!;
  const comma = commaAfter(index) ?? (index > 0 ? commaAfter(index - 1) : undefined);
  // The line goes too, unless that would join what follows to a comment.
  const lead = /\r?\n[ \t]*$/.exec(text.slice(0, offset))?.[0].length ?? 0;
  const margin = /^,?[ \t]*\r?\n/.test(text.slice(offset + length)) ? lead : 0;
  return applyEdits(text, [
    { offset: offset - margin, length: length + margin, content: '' },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
  ]);
}

/** Adds the call, or replaces the one of its name. With no call, removes it. */
export function withSavedCall(text: string, name: string, call: Omit<SavedCall, 'name'> | undefined): string {
  const entries = entriesOf(text);
  const index = entries.findIndex((entry) => entry.get('name')?.string === name);
  if (!call) return index < 0 ? text : withoutCall(text, index);
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  // The library writes values through JavaScript numbers, so it is given a mark, which the exact text then replaces.
  const mark = `call ${Math.random()}`;
  const formattingOptions = entries.some(({ depth }) => depth > MAX_FORMATTED_DEPTH)
    ? undefined
    : { insertSpaces: true, tabSize: 2, eol };
  const edited = applyEdits(text, modify(text, ['calls', index], mark, { formattingOptions }));
  const json = indent(
    objectOf([
      ['name', JSON.stringify(name)],
      ['tool', JSON.stringify(call.tool)],
      ['arguments', call.arguments],
    ]),
  );
  const margin = /[ \t]*$/.exec(edited.slice(0, edited.indexOf(`"${mark}"`)))![0];
  return edited.replace(`"${mark}"`, () => json.replaceAll('\n', eol + margin));
}
