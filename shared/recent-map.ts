/** Forgets its oldest entries when it is full, so a capture of any length fits in memory. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  hasForgotten: boolean = false;

  constructor(private readonly capacity: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    if (this.size >= this.capacity && !this.has(key)) {
      // Half at a time: finding a Map's first key is slow after many single deletions.
      for (const oldest of [...this.keys()].slice(0, Math.ceil(this.capacity / 2))) this.delete(oldest);
      this.hasForgotten = true;
    }
    return super.set(key, value);
  }
}

/** A short stand-in for text of any length, for remembering that it was seen. */
export function fingerprint(text: string): string {
  if (text.length <= 64) return text;
  let [first, second] = [0x811c9dc5, 0];
  for (let index = 0; index < text.length; index++) {
    first = Math.imul(first ^ text.charCodeAt(index), 0x01000193);
    second = (Math.imul(second, 31) + text.charCodeAt(index)) | 0;
  }
  return `#${text.length}:${first}:${second}`;
}
