import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { deriveAll } from '../../../e2e/support/derived.ts';
import { FOREIGN_LOGS, MESSAGES } from '../../../e2e/support/foreign-logs.ts';
import { mutationsOf } from '../../../e2e/support/mutations.ts';
import { rounds } from '../../../e2e/support/seed.ts';
import { filesUnder, recordsIn, ROOT } from '../../../e2e/support/servers.ts';
import { parseFilter } from '../../../shared/capture/filter.ts';
import { Masker } from '../../../shared/secrets/masker.ts';
import { UsageError } from '../failure.ts';
import { eventReader, type ServerEvent, textOfEvent } from '../http/bodies.ts';
import { importFile } from '../transfer/import/import-file.ts';
import { pipeReader } from '../transports/pipes.ts';
import { CaptureView } from '../view/capture-view.ts';
import { CaptureFile } from './capture-file.ts';
import { readHeader } from './header.ts';
import { CaptureReader } from './reader.ts';
import { Recorder } from './recorder.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
const [source, capture] = [path.join(folder, 'source'), path.join(folder, 'run.tapline')];
afterAll(() => fs.rmSync(folder, { recursive: true }));

const STORED = filesUnder(path.join(ROOT, 'e2e/stored')).filter((file) => file.endsWith('.tapline'));
const timeout = rounds(60_000);

const flipped = (text: fc.Arbitrary<string>) =>
  fc.tuple(text, fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(7)), { maxLength: 2 })).map(([given, flips]) => {
    const bytes = Buffer.from(given);
    for (const [at, bit] of flips) bytes[at % bytes.length]! ^= 1 << bit;
    return bytes;
  });

const sizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 });

function* chunksOf(bytes: Buffer, lengths: number[]) {
  for (let at = 0, n = 0; at < bytes.length; n++) yield bytes.subarray(at, (at += lengths[n % lengths.length]!));
}

describe('framing', { timeout }, () => {
  const frames = MESSAGES.map(([, , raw]) => raw);

  test('damaged stdout gives the same records in any chunks, and they give back its bytes', async () => {
    const record = async (chunks: Iterable<Buffer>) => {
      fs.rmSync(capture, { force: true });
      const recorder = new Recorder(new Masker({}), new CaptureFile(capture, {}, { stopped: expect.unreachable }));
      const reader = pipeReader(
        recorder,
        { conn: 1, from: 'server', channel: 'protocol' },
        () => {},
        expect.unreachable,
      );
      for (const chunk of chunks) reader.push(chunk, 0);
      reader.end();
      await recorder.close();
      return recordsIn(capture);
    };
    await fc.assert(
      fc.asyncProperty(flipped(mutationsOf(frames.join('\n'))), sizes, async (wire, lengths) => {
        const records = await record(chunksOf(wire, lengths));
        expect(records).toEqual(await record([wire]));
        const bytes = records.flatMap(({ raw, base64, end = '\n' }) => [
          Buffer.from(raw ?? base64, base64 && 'base64'),
          Buffer.from(end),
        ]);
        expect(records.some(({ masked }) => masked) || Buffer.concat(bytes).equals(wire)).toBe(true);
      }),
      { numRuns: rounds(50) },
    );
  });

  test('a damaged event stream gives the same events in any chunks', () => {
    const stream = frames.map((raw, id) => `id: ${id}\r\nevent: message\rdata: ${raw}\n\r\n`).join('');
    const eventsOf = (chunks: Iterable<Buffer>) => {
      const events: ServerEvent[] = [];
      const reader = eventReader(Infinity, (event) => events.push(event), expect.unreachable);
      for (const chunk of chunks) reader.push(chunk);
      reader.end();
      return events.map((event) => [textOfEvent(event), event.id, event.event]);
    };
    fc.assert(
      fc.property(flipped(mutationsOf(stream)), sizes, (wire, lengths) => {
        expect(eventsOf(chunksOf(wire, lengths))).toEqual(eventsOf([wire]));
      }),
      { numRuns: rounds(100) },
    );
  });
});

test.each(STORED.map((file) => [path.relative(ROOT, file), file]))(
  '%s, damaged, is refused by name or gives all that is derived from it',
  { timeout },
  async (_, file) => {
    const survives = async (bytes: Buffer) => {
      fs.writeFileSync(capture, bytes);
      try {
        readHeader(capture);
      } catch (error) {
        return void expect(String(error)).toMatch(/not a Tapline capture|Update Tapline/);
      }
      await deriveAll(capture, file);
    };
    await fc.assert(fc.asyncProperty(flipped(mutationsOf(fs.readFileSync(file, 'utf8'), 12)), survives), {
      numRuns: rounds(8),
    });
  },
);

test.each(Object.entries(FOREIGN_LOGS))(
  '%s, damaged, is refused by name or imports whole',
  { timeout },
  async (_, text) => {
    const survives = async (bytes: Buffer) => {
      fs.writeFileSync(source, bytes);
      const said = await importFile(source, capture).catch((error: unknown) => {
        if (!(error instanceof UsageError)) throw error;
      });
      if (said) expect((await deriveAll(capture)).problems.map(({ id }) => id)).not.toContain('unreadable');
    };
    await fc.assert(fc.asyncProperty(flipped(mutationsOf(text)), survives), { numRuns: rounds(15) });
  },
);

test('any filter is refused in words, or shows no more rows than there are', { timeout }, () => {
  const view = new CaptureView(new CaptureReader(STORED[0]!));
  while (view.advance());
  const query = mutationsOf('-method:tools/call,ping tool:="a b" is:error,ok from:client dur>=1.5s size<10kb "x\\"y"');
  const pieces = fc.array(fc.constantFrom(...'- ! is: tool: dur> = " \\ ( * 1 é İ __proto__ toString'.split(' '), ' '));
  fc.assert(
    fc.property(
      fc.oneof(
        query,
        pieces.map((words) => words.join('')),
      ),
      (text) => {
        try {
          parseFilter(text);
        } catch (error) {
          return void expect(String(error)).toMatch(/^Error: (?:\S+|A search) takes /);
        }
        expect(view.rows(text, 0, 10).total).toBeLessThanOrEqual(view.reader.timeline.rows.count);
      },
    ),
    { numRuns: rounds(300) },
  );
});
