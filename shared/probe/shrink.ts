/** Makes failing arguments smaller. Nothing becomes empty or zero on the way, since that tends to be a fault of its own. */
import { JsonSpan } from '../json/span.ts';
import { membersOf, objectOf } from '../json/write.ts';
import { harmlessCharsOf, mayBeCut } from './harmless.ts';

/** Whether the fault is still there with this JSON text. */
export type Fails = (json: string) => Promise<boolean>;

const MAX_WEEDED_ITEMS = 8;

/** The least size from 1 to `size` that fails, given that `size` does. Far apart, the order of magnitude is found first. */
async function leastFailing(size: bigint, fails: (size: bigint) => Promise<boolean>): Promise<bigint> {
  if (size <= 1n) return size;
  if (await fails(1n)) return 1n;
  let [passing, failing] = [1n, size];
  while (failing - passing > 1n) {
    const spread = String(failing).length - String(passing).length;
    const middle = spread > 1 ? passing * 10n ** BigInt(spread >> 1) : (passing + failing) / 2n;
    if (await fails(middle)) failing = middle;
    else passing = middle;
  }
  return failing;
}

/** Cuts from the end, and then from the start. */
async function trimmed<T>(all: T[], fails: (kept: T[]) => Promise<boolean>): Promise<T[]> {
  const head = all.slice(
    0,
    Number(await leastFailing(BigInt(all.length), (size) => fails(all.slice(0, Number(size))))),
  );
  if (head.every((one) => one === head[0])) return head;
  return head.slice(-Number(await leastFailing(BigInt(head.length), (size) => fails(head.slice(-Number(size))))));
}

async function weeded<T>(all: T[], least: number, fails: (kept: T[]) => Promise<boolean>): Promise<T[]> {
  let kept = all;
  for (let index = all.length - 1; index >= 0 && kept.length > least; index--)
    if (await fails(kept.toSpliced(index, 1))) kept = kept.toSpliced(index, 1);
  return kept;
}

/** The longest first, since steps may run out. */
async function shrinkEach(values: string[], fails: (values: string[]) => Promise<boolean>): Promise<string[]> {
  let kept = values;
  for (const index of [...values.keys()].toSorted((a, b) => values[b]!.length - values[a]!.length))
    kept = kept.with(index, await shrink(kept[index]!, (json) => fails(kept.with(index, json))));
  return kept;
}

async function shrinkObject(json: string, fails: Fails): Promise<string> {
  const members = await weeded(membersOf(json), 0, (kept) => fails(objectOf(kept)));
  const write = (values: string[]): string => objectOf(members.map(([key], index) => [key, values[index]!]));
  return write(
    await shrinkEach(
      members.map(([, value]) => value),
      (values) => fails(write(values)),
    ),
  );
}

async function shrinkArray(all: string[], fails: Fails): Promise<string> {
  const write = (items: string[]): string => `[${items.join(',')}]`;
  const failsWith = (items: string[]): Promise<boolean> => fails(write(items));
  const items = await trimmed(all, failsWith);
  return write(
    items.length > MAX_WEEDED_ITEMS ? items : await shrinkEach(await weeded(items, 1, failsWith), failsWith),
  );
}

async function shrinkText(text: string, fails: Fails): Promise<string> {
  // In an address or a path, only the filling may go.
  const run = /x{20,}/.exec(text);
  if (run && (run[0] === text || !mayBeCut(text))) {
    const filled = (size: bigint): string => JSON.stringify(text.replace(run[0], 'x'.repeat(Number(size))));
    return filled(await leastFailing(BigInt(run[0].length), (size) => fails(filled(size))));
  }
  const write = (chars: string[]): string => JSON.stringify(chars.join(''));
  if (mayBeCut(text)) return write(await trimmed([...text], (kept) => fails(write(kept))));
  for (const char of harmlessCharsOf(text)) if (await fails(write([char]))) return write([char]);
  return write([text]);
}

async function shrinkNumber(json: string, fails: Fails): Promise<string> {
  const [, sign, digits] = /^(-?)(\d+)$/.exec(json) ?? [];
  return digits ? `${sign}${await leastFailing(BigInt(digits), (size) => fails(`${sign}${size}`))}` : json;
}

/** The caller bounds the work, by answering false from some step on. */
export async function shrink(json: string, fails: Fails): Promise<string> {
  const value = JsonSpan.of(json);
  if (value.type === 'object') return shrinkObject(json, fails);
  if (value.type === 'array')
    return shrinkArray(
      value.items.map(({ raw }) => raw),
      fails,
    );
  if (value.type === 'string') return shrinkText(value.string!, fails);
  return value.type === 'number' ? shrinkNumber(json, fails) : json;
}
