import fc from 'fast-check';
import { expect, test } from 'vitest';
import { percentilesOf } from '../../../shared/capture/latency.ts';
import { planOf } from '../../../shared/load/plan.ts';
import { OwnShare } from './own-share.ts';
import { Schedule } from './schedule.ts';
import { Tally } from './tally.ts';

test('a plan is always bounded, and one past a limit is refused', () => {
  expect(planOf({})).toEqual({ concurrency: 4, count: 100 });
  expect(planOf({ rate: 0.5, seconds: 10 })).toEqual({ rate: 0.5, concurrency: 256, seconds: 10 });
  for (const count of [0, -1, 1.5, NaN, Infinity, 500_001]) expect(() => planOf({ count })).toThrow('1 to 500,000');
  expect(() => planOf({ rate: 1000, seconds: 501 })).toThrow('501,000 calls');
  expect(() => planOf({ rate: 1, count: 7200 })).toThrow('would take 2 h');
});

test('a wait at the cap is the server’s, and any other is Tapline’s', () => {
  const schedule = new Schedule({ rate: 100, concurrency: 1, seconds: 1 });
  expect(schedule.begin(0)).toEqual({ onServer: 0, onTapline: 0 });
  schedule.end(2);
  expect(schedule.pauseAt(2)).toBe(8);
  // Due at 10. Tapline is late, and then the server stalls.
  expect(schedule.begin(15)).toEqual({ onServer: 0, onTapline: 5 });
  schedule.end(520);
  expect(schedule.begin(523)).toEqual({ onServer: 500, onTapline: 3 });
  expect(schedule.pauseAt(1100)).toBeUndefined();
  const held = schedule.heldBack(1000);
  expect([held.length, held[0], held.at(-1)]).toEqual([97, 967, 10]);
});

test('a rate sends its whole number of calls, and blames none that only Tapline held up', () => {
  const schedule = new Schedule({ rate: 1.1, concurrency: 5, seconds: 100 });
  for (let now = 0, pause; (pause = schedule.pauseAt(now)) !== undefined; now += pause + 0.001) {
    if (pause > 0) continue;
    schedule.begin(now);
    schedule.end(now);
  }
  expect(schedule.sent).toBe(110);
  expect(new Schedule({ rate: 100, concurrency: 5, seconds: 1 }).heldBack(2000)).toHaveLength(0);
});

test('Tapline is named as the limit only when calls wait on it', () => {
  const isLimit = (waited: number, inFlight: number, rate?: number, onServer = 0) => {
    const share = new OwnShare();
    for (let call = 0; call < 1000; call++) share.add({ onTapline: waited, onServer }, inFlight);
    return share.of({ concurrency: 4, rate }).isLimit;
  };
  expect([isLimit(1, 1), isLimit(0.1, 5), isLimit(1, 0.2, 100), isLimit(300, 1, 100)]).toEqual([
    true,
    false,
    false,
    true,
  ]);
  expect(isLimit(30, 100, 1000, 700)).toBe(false);
});

test('percentiles are within 0.1% of the exact ones, and the charts lose no call', () => {
  const call = fc.tuple(fc.integer({ min: 0, max: 3_600_000 }), fc.integer({ min: 1, max: 60_000_000 }));
  fc.assert(
    fc.property(fc.array(call, { minLength: 1, maxLength: 300, size: 'max' }), (calls) => {
      const tally = new Tally();
      for (const [began, micros] of calls.toSorted(([a], [b]) => a - b)) tally.took(began, micros / 1000);
      const { latency, histogram, overTime } = tally.figuresAt(0);
      const exact = percentilesOf(calls.map(([, micros]) => micros / 1000))!;
      for (const name of ['p50', 'p95', 'p99'] as const)
        expect(Math.abs(latency![name] / exact[name] - 1)).toBeLessThan(0.001);
      expect(latency!.max).toBe(exact.max);
      expect(Math.max(...overTime.map((one) => one.latency?.max ?? 0))).toBe(exact.max);
      expect(overTime.length).toBeLessThanOrEqual(60);
      for (const bins of [histogram, overTime])
        expect(bins.reduce((sum, { count }) => sum + count, 0)).toBe(calls.length);
    }),
    { numRuns: 40 },
  );
});

test('errors are grouped across ids but not across codes, and into only so many groups', () => {
  const tally = new Tally();
  for (const message of ['No order 1001 (-32602)', 'No order 1002 (-32602)', 'No order 1003 (-32603)'])
    tally.ended(0, 'rpcError', message);
  for (let nth = 0; nth < 100; nth++) tally.ended(0, 'toolError', `Shard ${nth}`);
  const { errors } = tally.figuresAt(0);
  expect(errors).toHaveLength(21);
  expect(errors.slice(0, 3).map(({ message, count }) => [message, count])).toEqual([
    ['Other messages', 82],
    ['No order 1001 (-32602)', 2],
    ['No order 1003 (-32603)', 1],
  ]);
});
