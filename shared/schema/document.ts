/** One JSON Schema document, read in place: its keywords, and where its references lead. */
import { percentDecode } from '../format.ts';
import { atPointer } from '../json/pointer.ts';
import type { JsonSpan } from '../json/span.ts';

export type Keywords = Map<string, JsonSpan>;

export class SchemaDocument {
  private readonly keywordsByStart = new Map<number, Keywords>();
  private named: Map<string, JsonSpan> | undefined;

  constructor(readonly root: JsonSpan) {}

  keywords(schema: JsonSpan): Keywords {
    let keywords = this.keywordsByStart.get(schema.start);
    if (!keywords)
      this.keywordsByStart.set(
        schema.start,
        (keywords = new Map(schema.members.map((member) => [member.key!, member]))),
      );
    return keywords;
  }

  /** A pointer, an anchor, or the `$id` of a part of this document. Anything remote is never fetched. */
  follow(reference: string): JsonSpan | undefined {
    const [base = '', fragment = ''] = reference.split('#');
    if (fragment && !fragment.startsWith('/')) return this.byName(`#${fragment}`);
    const start = base ? this.byName(base) : this.root;
    return start && atPointer(start, percentDecode(fragment), (schema, key) => this.keywords(schema).get(key));
  }

  private byName(name: string): JsonSpan | undefined {
    if (!this.named) {
      this.named = new Map();
      for (const open = [this.root]; open.length > 0;) {
        const schema = open.pop()!;
        for (const child of schema.children()) {
          if (child.isContainer) open.push(child);
          else if (child.key === '$id') this.named.set(child.string?.replace(/#$/, '') ?? '', schema);
          else if (child.key === '$anchor' || child.key === '$dynamicAnchor')
            this.named.set(`#${child.string}`, schema);
        }
      }
    }
    return this.named.get(name) ?? [...this.named].find(([id]) => id.endsWith(`/${name}`))?.[1];
  }
}
