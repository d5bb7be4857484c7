import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Recording } from './recording.ts';

/** The texts that each of two overlapping calls is given. */
function shares(method: string, texts: string[]): string[][] {
  const isQuestion = method === 'elicitation/create';
  const frames = [
    ...['a', 'b'].map((q) => ['client', { id: q, method: 'tools/call', params: { name: 'ask', arguments: { q } } }]),
    ...texts.map((message, id) => ['server', { ...(isQuestion && { id }), method, params: { message } }]),
    ...(isQuestion ? texts : []).map((_, id) => ['client', { id, result: { action: 'accept' } }]),
    ...['a', 'b'].map((id) => ['server', { id, result: { content: [] } }]),
  ] as [string, object][];
  const records = frames.map(([from, body], t) => ({
    t,
    from,
    kind: 'frame',
    conn: 1,
    raw: JSON.stringify({ jsonrpc: '2.0', ...body }),
  }));
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'causes-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'two.tapline');
  fs.writeFileSync(file, [{ tapline: 1 }, ...records].map((one) => `${JSON.stringify(one)}\n`).join(''));
  const { followers, reader } = new Recording(file);
  return [0, 1].map((row) =>
    (followers.get(row) ?? []).map((entry) => reader.message(entry).get('params')!.get('message')!.string!),
  );
}

test('overlapping calls keep their own questions and logs', () => {
  expect(shares('elicitation/create', ['b', 'a'])).toEqual([['a'], ['b']]);
  expect(shares('elicitation/create', ['Pick a size', 'Pick a colour'])).toEqual([['Pick a size'], ['Pick a colour']]);
  expect(shares('notifications/message', ['a0', 'b0', 'b1', 'a1'])).toEqual([
    ['a0', 'a1'],
    ['b0', 'b1'],
  ]);
});
