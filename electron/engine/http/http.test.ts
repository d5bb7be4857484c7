import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AddressGuard } from './address-guard.ts';
import { readEvents } from './bodies.ts';

test('events are the same whatever ends their lines, and wherever the chunks are cut', async () => {
  const data = fc.array(fc.string({ unit: fc.constantFrom(...'a: é😀'), minLength: 1 }), {
    minLength: 1,
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(data),
      fc.constantFrom('\n', '\r', '\r\n'),
      fc.integer({ min: 1, max: 30 }),
      async (events, end, size) => {
        const wire = Buffer.from(
          events
            .map((lines, id) => [': note', `id: ${id}`, ...lines.map((line) => `data: ${line}`), '', ''].join(end))
            .join(''),
        );
        const chunks = Array.from({ length: Math.ceil(wire.length / size) }, (_, n) =>
          wire.subarray(n * size, (n + 1) * size),
        );
        const read: [string | undefined, string][] = [];
        await readEvents(Readable.from(chunks), 1000, (event) =>
          read.push([event.id, Buffer.concat(event.data).toString()]),
        );
        expect(read).toEqual(events.map((lines, id) => [String(id), lines.join('\n')]));
      },
    ),
  );
});

test('an event past the limit ends its stream', async () => {
  expect(await readEvents(Readable.from([Buffer.from('data: 12345\n'.repeat(9))]), 50, () => {})).toBe('too large');
});

/** The guard only decides: nothing here connects to these addresses. */
function guardFor(server: string, allows: boolean) {
  const questions: string[] = [];
  const answers: Record<string, string[]> = {
    'public.test': ['203.0.113.5'],
    'inner.test': ['127.0.0.1'],
    'mapped.test': ['::ffff:127.0.0.1'],
    'shifty.test': ['203.0.113.6', '127.0.0.1'],
  };
  const resolver = async (name: string) =>
    [answers[name]!.length > 1 ? answers[name]!.shift()! : answers[name]![0]!].map((address) => ({
      address,
      family: 4,
    }));
  return {
    questions,
    guard: new AddressGuard(new URL(server), async (question) => (questions.push(question), allows), resolver),
  };
}

test('going from a public server to a private address needs a yes, asked for once', async () => {
  for (const name of ['inner.test', 'mapped.test'])
    await expect(guardFor('https://public.test', false).guard.admit(new URL(`https://${name}`))).rejects.toThrow(
      'did not follow it',
    );
  const { guard, questions } = guardFor('https://public.test', true);
  await guard.admit(new URL('https://inner.test/a'));
  await guard.admit(new URL('https://inner.test/b'));
  expect(questions).toEqual([expect.stringContaining('private address 127.0.0.1')]);
});

test('a private server may lead anywhere, and a name keeps the address that was checked', async () => {
  expect(await guardFor('http://inner.test:1', false).guard.admit(new URL('http://inner.test:2'))).toHaveLength(1);
  const { guard } = guardFor('https://public.test', false);
  await guard.admit(new URL('https://shifty.test'));
  expect(await guard.admit(new URL('https://shifty.test/token'))).toMatchObject([{ address: '203.0.113.6' }]);
});
