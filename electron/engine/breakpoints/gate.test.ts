import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseFault } from '../../../shared/breakpoints/effects.ts';
import { Masker } from '../../../shared/secrets/masker.ts';
import { Recorder } from '../capture/recorder.ts';
import type { Wire } from './caught.ts';
import { Events, type Framing, LINES } from './framing.ts';
import { Gate, OpenCalls } from './gate.ts';
import { Valve } from './valve.ts';

const SECRET = 'sk-0123456789/abcdefghijklmnopqrstuvwxyz';
const HOLD = { kind: 'hold' } as const;

function rig(framing: Framing = LINES) {
  const gate = new Gate();
  const recorder = new Recorder(new Masker({ KEY: SECRET, TOKEN: 'another-secret' }));
  const wire: Wire = { recorder, record: () => {}, requestOf: () => undefined, disconnect: () => {} };
  const valve = new Valve({ gate, wire, calls: new OpenCalls(), from: 'server', framing, answer: () => {} });
  return { gate, valve, output: async () => Buffer.concat(await valve.end().toArray()).toString() };
}

const notice = (method: string) => `{"jsonrpc":"2.0","method":"${method}","params":{"é":1.0}}`;

describe.each([
  ['lines', () => LINES, (text: string, end: string) => text + (end === '\r' ? '\n' : end)],
  ['events', () => new Events(), (text: string, end: string) => `id: 1${end}data: ${text}${end}${end}`],
])('a valve on %s', (_, framing, wrap) => {
  const frames = fc.array(fc.constantFrom('keep', 'catch'), { minLength: 1 });
  const ends = fc.constantFrom('\n', '\r\n', '\r');

  test('keeps each frame whole, wherever chunks end and whenever it is armed', () =>
    fc.assert(
      fc.asyncProperty(frames, ends, fc.integer({ min: 1, max: 200 }), fc.nat(), async (names, end, step, when) => {
        const { gate, valve, output } = rig(framing());
        const units = names.map((name) => wrap(notice(name), end));
        const bytes = Buffer.from(units.join(''));
        const armAt = (when % Math.ceil(bytes.length / step)) * step;
        for (let at = 0; at < bytes.length; at += step) {
          if (at === armAt) gate.handle({ do: 'add', rule: { filter: 'method:catch', effect: HOLD } });
          valve.write(bytes.subarray(at, at + step));
        }
        let start = 0;
        const isHeld = units.map(
          (unit) => (start += Buffer.byteLength(unit)) - Buffer.byteLength(unit) >= armAt && unit.includes('catch'),
        );
        expect(gate.state.held).toHaveLength(isHeld.filter(Boolean).length);
        gate.handle({ do: 'release' });
        const expected = [...units.filter((_unit, n) => !isHeld[n]), ...units.filter((_unit, n) => isHeld[n])].join('');
        const passed = await output();
        // The last LF of an event may be left behind by its CR.
        expect([passed.length, passed.replaceAll('\n', '')]).toEqual([expected.length, expected.replaceAll('\n', '')]);
      }),
    ));
});

test('an edit gives back the spelling of a secret, and never one that the sender only named', async () => {
  const { gate, valve, output } = rig();
  gate.handle({ do: 'add', rule: { filter: '', effect: HOLD } });
  const frame = `{"jsonrpc":"2.0","id":1,"result":{"a":"${SECRET.replace('/', '\\/')}","b":"[masked:TOKEN]","n":1}}`;
  valve.write(`${frame}\n`);
  const { text } = gate.handle({ do: 'read', id: 1 })!;
  expect(text).toContain('"a":"[masked:KEY]"');
  gate.handle({ do: 'edit', id: 1, text: text.replace('"n":1', '"n":"Bearer [masked:KEY]"') });
  expect(await output()).toBe(`${frame.replace('"n":1', `"n":"Bearer ${SECRET}"`)}\n`);
});

test('a reply is not cut inside a secret', async () => {
  const { gate, valve, output } = rig();
  gate.handle({ do: 'add', rule: parseFault('cut') });
  valve.write(`{"id":1,"result":{"a":"${SECRET}"},"jsonrpc":"2.0"}\n`);
  expect(await output()).toBe('{"id":1,"result":{"a":"\n');
});

test.each(['4', '"4"', '9007199254740993'])('held request %s goes when its sender cancels it', async (id) => {
  const { gate, valve, output } = rig();
  const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":${id}}}\n`;
  gate.handle({ do: 'add', rule: { filter: 'is:request', effect: HOLD } });
  valve.write(`{"jsonrpc":"2.0","id":${id},"method":"ping"}\n${cancel}`);
  expect([await output(), gate.state.held]).toEqual([cancel, []]);
});

test('faults are read as they are written, or refused with the cause', () => {
  expect(parseFault('error=-32000:"Rate limited" times=2 tool:refund "no stock"')).toEqual({
    effect: { kind: 'error', code: -32000, message: 'Rate limited' },
    times: 2,
    filter: 'tool:refund "no stock"',
  });
  expect(parseFault('delay=1.5s').effect).toEqual({ kind: 'delay', ms: 1500 });
  expect(() => parseFault('delay=5')).toThrow('delay takes a time');
  expect(() => parseFault('cut times=0')).toThrow('times takes a count');
  expect(() => parseFault('cut tool:')).toThrow('tool: needs a value');
  expect(() => parseFault('hold')).toThrow('A fault begins with');
});

test('an unfinished last line stays behind the frames that wait', async () => {
  const { gate, valve, output } = rig();
  gate.handle({ do: 'add', rule: parseFault('delay=1ms') });
  valve.write(`${notice('a')}\n${notice('b')}`);
  expect(await output()).toBe(`${notice('a')}\n${notice('b')}`);
});

test('an error takes the place of no batch', async () => {
  const { gate, valve, output } = rig();
  const batch = '[{"jsonrpc":"2.0","id":1,"result":{}},{"jsonrpc":"2.0","id":2,"result":{}}]\n';
  gate.handle({ do: 'add', rule: parseFault('error') });
  valve.write(batch);
  expect(await output()).toBe(batch);
});

test.each([
  ['cut is:request', 'Only a reply can be cut short', 'cut -is:request'],
  ['cut tool:a from:client', 'Only a reply can be cut short', 'cut method:sampling from:client'],
  ['error is:notification', 'Only a request or a reply', 'error is:notification,ok'],
  ['tool-error method:ping', 'Only tools/call', 'tool-error method:call is:error'],
  ['disconnect tool:a is:notification', 'No frame can match', 'disconnect -tool:a is:notification'],
  ['delay=1s is:request is:ok', 'No frame can match', 'delay=1s is:request from:server'],
])('%s is refused, since it could never fire', (never, why, nearMiss) => {
  expect(() => parseFault(never)).toThrow(why);
  expect(() => parseFault(nearMiss)).not.toThrow();
});
