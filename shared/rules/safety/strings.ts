import { childPointer } from '../../json/pointer.ts';
import { isObject } from '../../json/value.ts';

const MAX_DEPTH = 40;
const MAX_CHARACTERS = 1_000_000;

/** Visits the first million characters of a value's strings, passing over images and other base64. */
export function visitStrings(root: unknown, pointer: string, visit: (text: string, at: () => string) => void): void {
  const path: (string | number)[] = [];
  const at = (): string => path.reduce<string>(childPointer, pointer);
  let budget = MAX_CHARACTERS;
  const descend = (key: string | number, value: unknown): void => {
    if (budget <= 0) return;
    path.push(key);
    walk(value);
    path.pop();
  };
  const walk = (value: unknown): void => {
    if (path.length > MAX_DEPTH) return;
    if (typeof value === 'string') {
      visit(value.slice(0, budget), at);
      budget -= value.length;
    } else if (Array.isArray(value)) for (let index = 0; index < value.length; index++) descend(index, value[index]);
    else if (isObject(value)) {
      const binary = value.type === 'image' || value.type === 'audio' ? 'data' : 'blob';
      for (const key of Object.keys(value)) if (key !== binary) descend(key, value[key]);
    }
  };
  walk(root);
}
