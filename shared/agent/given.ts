/** Turns MCP content into what a model is given, and says what was left out. */
import { clip, formatCount, oneLine } from '../format.ts';
import type { JsonSpan } from '../json/span.ts';
import { asString, tryParse } from '../json/value.ts';
import type { Content } from './conversation.ts';

export const MAX_GIVEN_LENGTH = 50_000;
const IMAGES = { most: 10, length: 5_000_000, types: /^image\/(?:jpeg|png|gif|webp)$/ };
const MOST_BLOCKS = 1000;
/** Read past a cut, so that a secret which straddles it is still found. */
const MARGIN = 20_000;
const LONGEST_ESCAPE = 6;

export type Mask = (text: string) => string;

/** Masks and cuts a text of any size, in time that depends only on `length`. */
export function maskedStart(text: string, length: number, mask: Mask): { text: string; isCut: boolean } {
  const isLong = text.length > length + MARGIN;
  const masked = isLong ? mask(text.slice(0, length + MARGIN)).slice(0, -MARGIN) : mask(text);
  const isCut = isLong || masked.length > length;
  return { text: isCut ? clip(`${masked}…`, length) : masked, isCut };
}

/** Decodes no more of a string than could be given. */
function startOf(span: JsonSpan | undefined, length: number): string | undefined {
  if (span?.type !== 'string') return undefined;
  const { raw } = span;
  const enough = (length + MARGIN + 2) * LONGEST_ESCAPE;
  if (raw.length <= enough) return span.string;
  // The cut may fall inside an escape.
  for (let end = enough; end > enough - LONGEST_ESCAPE; end--) {
    const text = asString(tryParse(`${raw.slice(0, end)}"`));
    if (text !== undefined) return text;
  }
  return undefined;
}

export class Given {
  readonly content: Content[] = [];
  readonly omissions = new Set<string>();
  private room: number;
  private images = 0;

  constructor(
    private readonly mask: Mask,
    private readonly seesImages: boolean,
    private readonly length: number = MAX_GIVEN_LENGTH,
  ) {
    this.room = length;
  }

  text(whole: string): this {
    if (this.room < 0 || whole === '') return this;
    const { text, isCut } = maskedStart(whole, Math.max(1, this.room), this.mask);
    this.content.push({ type: 'text', text });
    this.room -= text.length;
    if (isCut) this.cut(`${formatCount(this.length)} characters`);
    return this;
  }

  block(block: JsonSpan): this {
    const type = block.get('type')?.string;
    const body = type === 'resource' ? (block.get('resource') ?? block) : block;
    const text = startOf(body.get('text'), this.length);
    const data = body.get('data') ?? body.get('blob');
    if (text !== undefined) return this.text(text);
    return data ? this.binary(body.get('mimeType')?.string ?? 'unknown', data) : this.text(block.raw);
  }

  /** `structuredContent` stands in for text only where there is none, since a server should give both. */
  result(result: JsonSpan): this {
    const [content, structured] = [result.get('content'), result.get('structuredContent')];
    let count = 0;
    let hasText = false;
    for (const block of content?.type === 'array' ? content.children() : []) {
      if (++count > MOST_BLOCKS) this.cut(`${formatCount(MOST_BLOCKS)} blocks`);
      if (this.room < 0) break;
      hasText ||= block.get('type')?.string === 'text' && block.get('text')?.raw !== '""';
      this.block(block);
    }
    if (structured && hasText) this.omissions.add('structuredContent was left out, since the result has text.');
    else if (structured) this.text(structured.raw);
    if (!this.content.some((part) => part.type === 'image' || part.text.trim())) this.text('[The result is empty.]');
    return this;
  }

  private cut(limit: string): void {
    this.room = -1;
    this.content.push({ type: 'text', text: `[Tapline cut this off after ${limit}.]` });
    this.omissions.add(`The result was cut off after ${limit}, which is Tapline's limit.`);
  }

  private binary(mimeType: string, data: JsonSpan): this {
    const reason = this.refusalOf(mimeType, data);
    if (!reason) {
      this.images++;
      this.content.push({ type: 'image', mimeType, data: data.string! });
      return this;
    }
    const omission = `Content of type ${oneLine(this.mask(mimeType), 60)} was left out: ${reason}.`;
    this.omissions.add(omission);
    return this.text(`[${omission}]`);
  }

  private refusalOf(mimeType: string, data: JsonSpan): string | undefined {
    if (!IMAGES.types.test(mimeType)) return 'only text and JPEG, PNG, GIF and WebP images are passed on';
    if (!this.seesImages) return 'images are turned off in the model settings';
    if (data.end - data.start > IMAGES.length) return 'it is over 5 MB as base64';
    if (!/^[A-Za-z\d+/]+={0,2}$/.test(data.string ?? '')) return 'it is not base64';
    return this.images < IMAGES.most ? undefined : `only the first ${IMAGES.most} images are passed on`;
  }
}
