import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonChanges } from '../compare/json-changes.ts';
import { JsonSpan } from '../json/span.ts';
import type { Case } from './freshness.ts';
import { withIgnored } from './ignore.ts';
import { judge } from './judge.ts';
import { Minted } from './minted.ts';

const THEN = Date.parse('2026-03-02T10:15:20.300Z');
const NOW = Date.parse('2026-09-09T17:41:07.800Z');
const timesAt = (sent: number) => ({ since: sent - 4000, sent, ended: sent + 20 });
const span = (value: unknown) => JsonSpan.of(JSON.stringify(value));
const [A, B, C] = [
  '1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed',
  '6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b',
  'c106a26a-21bb-4538-8bf2-57095d1976c1',
];

function judged(before: unknown, after: unknown, more: Partial<Case> = {}) {
  const given = {
    subject: 'tool',
    past: timesAt(THEN),
    now: timesAt(NOW),
    isReadOnly: false,
    minted: new Minted(),
    usesOf: () => [],
    wasSeen: () => false,
  };
  return judge({ ...given, before: span(before), after: span(after), ...more });
}
const reasons = (...args: Parameters<typeof judged>) => judged(...args).changes.map(({ aside }) => aside ?? 'real');

test.each<[string, (ms: number) => unknown]>([
  ['ISO', (ms) => new Date(ms).toISOString()],
  ['no zone', (ms) => new Date(ms + 19_800_000).toISOString().slice(0, 19).replace('T', ' ')],
  ['HTTP', (ms) => `Sent ${new Date(ms).toUTCString()}`],
  ['time of day', (ms) => `at ${new Date(ms).toLocaleTimeString('en-US', { timeZone: 'Asia/Kathmandu' })}.`],
  ['American', (ms) => new Date(ms).toLocaleString('en-US', { timeZone: 'America/Denver' })],
  ['day', (ms) => new Date(ms).toISOString().slice(0, 10)],
  ['epoch seconds', (ms) => ms / 1000],
  ['epoch milliseconds', (ms) => ms],
  ['an expiry', (ms) => new Date(ms + 86_400_000).toISOString()],
])('a fresh timestamp is set aside, and another date shows: %s', (_, write) => {
  expect(reasons({ at: write(THEN) }, { at: write(NOW) })).toEqual(['time']);
  expect(reasons({ at: write(THEN - 3e9) }, { at: write(THEN - 2e9) })).toEqual(['real']);
});

test('a real date that moved by a day shows, even straight after the recording', () => {
  expect(reasons({ due: '2026-03-02' }, { due: '2026-03-03' }, { now: timesAt(THEN + 5000) })).toEqual(['real']);
});

test('asking twice tells a generated id from a changed one', () => {
  const [before, after] = [
    { id: A, owner: A.replace('1b', '2b') },
    { id: B, owner: B.replace('6e', '7e') },
  ];
  expect(judged(before, after, { isReadOnly: true }).isDoubtful).toBe(true);
  expect(judged({ n: 1 }, { n: 2 }, { isReadOnly: true }).isDoubtful).toBe(false);
  const { changes } = judged(before, after, { isReadOnly: true, again: span({ ...after, id: C }) });
  expect(changes.map(({ pointer, aside }) => [pointer, aside])).toEqual([
    ['/owner', undefined],
    ['/id', 'id'],
  ]);
});

test('in a call that may write, only what it seems to have minted is set aside', () => {
  const later = (key: string, tool: string) => () => [{ key, tool, isLater: true }];
  expect(reasons({ id: 1, count: 1 }, { id: 2, count: 2 }, { subject: 'create_order' })).toEqual(['real', 'id']);
  expect(reasons({ customerId: 1 }, { customerId: 2 }, { subject: 'create_order' })).toEqual(['real']);
  expect(reasons({ id: A }, { id: B }, { subject: 'get_user' })).toEqual(['real']);
  expect(reasons({ id: A }, { id: B }, { subject: 'refund', wasSeen: () => true })).toEqual(['real']);
  expect(reasons({ sha: 'a3f9c2e71b' }, { sha: '77d0e4b9aa' })).toEqual(['real']);
  expect(reasons('The sum is 5', 'The sum is 6', { subject: 'add', usesOf: later('a', 'add') })).toEqual(['real']);
  expect(reasons('Cart 5 is ready', 'Cart 6 is ready', { usesOf: later('cart_id', 'pay') })).toEqual(['id']);
});

test('an id is carried though the words around it changed, and a short one only to its own kind', () => {
  const minted = new Minted();
  const judgement = judged(
    { text: `Made ${A}`, id: 7 },
    { text: `Created it: ${B}`, id: 8 },
    { subject: 'create_order', minted },
  );
  expect(judgement.changes.map(({ aside }) => aside)).toEqual([undefined, 'id']);
  judgement.learn();
  const params = `{"uri":"x://${A}/raw","order_id":7,"user_id":7,"n":7,"big":9007199254740993,"f":1.0}`;
  expect(minted.carry(params, 'pay').params).toBe(params.replace(A, B).replace('"order_id":7', '"order_id":8'));
  expect([minted.carry('{"id":7}', 'get_order').params, minted.carry('{"id":7}', 'delete_user').params]).toEqual([
    '{"id":8}',
    '{"id":7}',
  ]);
});

test('one changed word anywhere is exactly one change, and ignoring its pointer hides it', () => {
  fc.assert(
    fc.property(
      fc.array(fc.jsonValue({ maxDepth: 2 })),
      fc.string(),
      fc.nat(),
      fc.boolean(),
      (items, key, place, isInText) => {
        const withWord = (word: string) => {
          const value = { [key]: items.toSpliced(place % (items.length + 1), 0, `one ${word} fish`) };
          return { data: isInText ? JSON.stringify(value) : value };
        };
        const { changes } = judged(withWord('red'), withWord('blue'));
        expect(changes).toMatchObject([{ before: '"one red fish"', after: '"one blue fish"', aside: undefined }]);
        expect(
          withIgnored({ verdict: 'changed', changes }, { index: 0, method: 'm', subject: 's' }, [changes[0]!.pointer])
            .verdict,
        ).toBe('same');
      },
    ),
  );
});

test('an item put into an array is one change', () => {
  fc.assert(
    fc.property(fc.array(fc.integer()), fc.nat(), (items, place) => {
      const changes = [...jsonChanges(span(items), span(items.toSpliced(place % (items.length + 1), 0, 0.5)))];
      expect(changes.map(({ before, after }) => [before, after?.raw])).toEqual([[undefined, '0.5']]);
    }),
  );
});

const usedLater = (key: string, tool: string) => () => [{ key, tool, isLater: true }];
function carriedAfter(params: object, tool: string, ...args: Parameters<typeof judged>) {
  const minted = new Minted();
  judged(args[0], args[1], { ...args[2], minted }).learn();
  return JSON.parse(minted.carry(JSON.stringify(params), tool).params);
}

test('a broken id, another format, or a date that became the present is a real change', () => {
  const iso = (ms: number) => new Date(ms).toISOString();
  for (const [before, after] of [
    [A, 'undefined'],
    [A, 'ERROR'],
    [17, 0],
  ])
    expect(reasons({ id: before }, { id: after }, { subject: 'create_order' })).toEqual(['real']);
  expect(reasons({ at: Math.round(THEN / 1000) }, { at: NOW })).toEqual(['real']);
  expect(reasons({ at: iso(THEN) }, { at: iso(NOW).slice(0, -1) })).toEqual(['real']);
  expect(reasons({ cursor: 'line 3' }, { cursor: 'line 9' })).toEqual(['real']);
  expect(
    reasons({ born: iso(6e11) }, { born: iso(NOW) }, { isReadOnly: true, again: span({ born: iso(NOW + 3) }) }),
  ).toEqual(['real']);
  expect(
    reasons(
      { id: 5, user_id: 5 },
      { id: 6, user_id: 6 },
      { subject: 'create_order', usesOf: usedLater('user_id', 'notify') },
    ),
  ).toEqual(['real', 'id']);
  expect(judged(`${A} passed`, `${B} failed`).changes).toMatchObject([{ words: ['passed', 'failed'] }]);
});

test("no reply changes a tool's name, and no id is carried from an item that is now another", () => {
  expect(
    carriedAfter(
      { name: 'read_document' },
      'read_document',
      { next_cursor: 'read_document' },
      { next_cursor: 'delete_all' },
    ),
  ).toEqual({ name: 'read_document' });
  const D = C.replace('c1', 'd2');
  const [before, after] = [
    [
      { ref: A, label: 'Save' },
      { ref: C, label: 'Delete' },
    ],
    [
      { ref: B, label: 'Delete' },
      { ref: D, label: 'Save' },
    ],
  ];
  expect(carriedAfter({ ref: A }, 'click', { items: before }, { items: after })).toEqual({ ref: A });
  expect(carriedAfter({ ref: A }, 'click', `Save ${A}, Delete ${C}`, `Delete ${B}, Save ${D}`)).toEqual({ ref: A });
  expect(carriedAfter({ ref: A }, 'click', { items: before }, { items: after.toReversed() })).toEqual({ ref: D });
});

test('the latest answer is carried, and so are numbers, URIs and ids that last for one launch', () => {
  const read = { isReadOnly: true, usesOf: usedLater('form', 'submit') };
  expect(carriedAfter({ form: A }, 'submit', { id: A }, { id: B }, { ...read, again: span({ id: C }) })).toEqual({
    form: C,
  });
  expect(carriedAfter({ form: A }, 'submit', { id: A }, { id: B }, { ...read, again: span({ id: B }) })).toEqual({
    form: B,
  });
  expect(
    carriedAfter({ pull_number: 12 }, 'merge_pr', { number: 12 }, { number: 13 }, { subject: 'create_pr' }),
  ).toEqual({ pull_number: 13 });
  expect(
    carriedAfter(
      { link: 'note://3' },
      'read_note',
      { at: 'note://3' },
      { at: 'note://9' },
      { subject: 'create_note', usesOf: usedLater('note id', 'read_note') },
    ),
  ).toEqual({ link: 'note://9' });
});
