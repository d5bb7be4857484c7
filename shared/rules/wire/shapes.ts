/** How a result differs from the shape that the specification's schema gives it. */
import { asArray, asObject, isObject, type JsonObject } from '../../json/value.ts';
import { type ListName, problemsOf } from '../../protocol/catalog.ts';
import { MODERN_REVISION } from '../../protocol/revisions.ts';
import { isBefore, quote } from './watch.ts';

export interface Flaw {
  pointer: string;
  message: string;
}

const KINDS = {
  'a string': (value: unknown): boolean => typeof value === 'string',
  'true or false': (value: unknown): boolean => typeof value === 'boolean',
  'an object': isObject,
  'a list': Array.isArray,
} as const;
type Kind = keyof typeof KINDS;

const MAX_FLAWS = 5;
/** The start is enough to tell a data: URL or plain text from base64. */
const BASE64_SAMPLE = 200;
const BLOCK_SINCE: ReadonlyMap<unknown, string> = new Map([
  ['text', '2024-11-05'],
  ['image', '2024-11-05'],
  ['resource', '2024-11-05'],
  ['audio', '2025-03-26'],
  ['resource_link', '2025-06-18'],
]);

function kindOf(value: unknown): string {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  return Array.isArray(value) ? 'a list' : isObject(value) ? 'an object' : `a ${typeof value}`;
}

export class ShapeReader {
  readonly flaws: Flaw[] = [];

  constructor(private readonly revision: string | undefined) {}

  initialize(result: JsonObject): void {
    this.need(result.protocolVersion, 'a string', '/result/protocolVersion');
    this.introduction(result);
    if (!this.need(result.serverInfo, 'an object', '/result/serverInfo')) return;
    for (const key of ['name', 'version'])
      this.need(asObject(result.serverInfo)[key], 'a string', `/result/serverInfo/${key}`);
  }

  discover(result: JsonObject): void {
    this.each(result.supportedVersions, '/result/supportedVersions', (item, at) => this.need(item, 'a string', at));
    this.introduction(result);
  }

  list(list: ListName, result: JsonObject): void {
    // The entries of tools/list have rules of their own.
    if (list === 'tools') return void this.need(result.tools, 'a list', '/result/tools');
    this.each(result[list], `/result/${list}`, (entry, at) => {
      for (const problem of problemsOf(list, entry)) {
        const [, field = '', complaint = 'must be an object.'] = /^(\/\S+) (.*)$/.exec(problem) ?? [];
        this.add(at + field, complaint);
      }
      const parameters = asObject(entry).arguments;
      if (list === 'prompts' && parameters !== undefined)
        this.each(parameters, `${at}/arguments`, (item, to) =>
          this.need(asObject(item).name, 'a string', `${to}/name`),
        );
    });
  }

  toolResult(result: JsonObject, pointer: string): void {
    this.each(result.content, `${pointer}/content`, (block, at) => this.block(block, at));
    this.allow(result.isError, 'true or false', `${pointer}/isError`);
    // Earlier revisions do not know the field, and 2026-07-28 lets it be any JSON value.
    if (isBefore(this.revision, MODERN_REVISION) && !isBefore(this.revision, '2025-06-18'))
      this.allow(result.structuredContent, 'an object', `${pointer}/structuredContent`);
  }

  resource(result: JsonObject): void {
    this.each(result.contents, '/result/contents', (entry, at) => this.contents(entry, at));
  }

  prompt(result: JsonObject): void {
    this.allow(result.description, 'a string', '/result/description');
    this.each(result.messages, '/result/messages', (entry, at) => {
      if (!this.need(entry, 'an object', at)) return;
      const { role, content } = asObject(entry);
      if (role !== 'user' && role !== 'assistant')
        this.add(`${at}/role`, `must be "user" or "assistant", but is ${quote(role)}.`);
      this.block(content, `${at}/content`);
    });
  }

  private introduction({ capabilities, instructions }: JsonObject): void {
    this.allow(instructions, 'a string', '/result/instructions');
    if (!this.need(capabilities, 'an object', '/result/capabilities')) return;
    for (const key of ['tools', 'resources', 'prompts', 'logging', 'completions'])
      this.allow(asObject(capabilities)[key], 'an object', `/result/capabilities/${key}`);
  }

  private block(value: unknown, at: string): void {
    if (!this.need(value, 'an object', at)) return;
    const { type, text, data, mimeType, resource, uri, name, annotations } = asObject(value);
    const since = BLOCK_SINCE.get(type);
    if (!since) return this.add(`${at}/type`, `must name a type of content, such as "text", but is ${quote(type)}.`);
    if (since !== '2024-11-05' && isBefore(this.revision, since))
      return this.add(`${at}/type`, `is ${quote(type)}, which does not exist before ${since}.`);
    this.allow(annotations, 'an object', `${at}/annotations`);
    if (type === 'text') this.need(text, 'a string', `${at}/text`);
    else if (type === 'resource') this.contents(resource, `${at}/resource`);
    else if (type === 'resource_link') {
      this.need(uri, 'a string', `${at}/uri`);
      this.need(name, 'a string', `${at}/name`);
    } else {
      this.base64(data, `${at}/data`);
      this.need(mimeType, 'a string', `${at}/mimeType`);
    }
  }

  private contents(value: unknown, at: string): void {
    if (!this.need(value, 'an object', at)) return;
    const { uri, mimeType, text, blob } = asObject(value);
    this.need(uri, 'a string', `${at}/uri`);
    this.allow(mimeType, 'a string', `${at}/mimeType`);
    if (typeof text === 'string') return;
    if (typeof blob === 'string') this.base64(blob, `${at}/blob`);
    else this.add(at, 'must have a string in "text" or "blob".');
  }

  private base64(value: unknown, at: string): void {
    if (!this.need(value, 'a string', at)) return;
    const sample = (value as string).slice(0, BASE64_SAMPLE);
    if (/[^\w+/=\r\n-]/.test(sample) && !(value as string).includes('[masked:'))
      this.add(at, sample.startsWith('data:') ? 'must be bare base64, not a data: URL.' : 'must be base64.');
  }

  private each(value: unknown, at: string, read: (item: unknown, pointer: string) => void): void {
    this.need(value, 'a list', at);
    for (const [index, item] of asArray(value).entries()) {
      if (this.flaws.length >= MAX_FLAWS) return;
      read(item, `${at}/${index}`);
    }
  }

  private need(value: unknown, kind: Kind, at: string): boolean {
    const fits = KINDS[kind](value);
    if (!fits) this.add(at, `must be ${kind}, but is ${kindOf(value)}.`);
    return fits;
  }

  private allow(value: unknown, kind: Kind, at: string): void {
    if (value !== undefined && !KINDS[kind](value))
      this.add(at, `must be ${kind} or left out, but is ${kindOf(value)}.`);
  }

  private add(pointer: string, complaint: string): void {
    if (this.flaws.length < MAX_FLAWS) this.flaws.push({ pointer, message: `${pointer} ${complaint}` });
  }
}
