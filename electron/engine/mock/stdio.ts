import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_FRAME_BYTES } from '../../../shared/limits.ts';
import { parseFrame } from '../../../shared/protocol/message.ts';
import { LineReader } from '../transports/line-reader.ts';
import { type Mock, onOneLine, Session, TOO_LARGE } from './session.ts';

/** The 1.x TypeScript SDK drops progress that it reads in one chunk with the reply. */
const PROGRESS_LEAD_MS = 30;

/** Ends once the input has, and every request in it is answered. */
export async function serveStdio(mock: Mock, input: Readable, output: Writable): Promise<void> {
  const session = new Session(mock);
  const send = (message: string): void => void output.write(`${onOneLine(message)}\n`);
  const { signal } = new AbortController();
  const working = new Set<Promise<void>>();
  const answer = async (text: string): Promise<void> => {
    let hasProgress = false;
    const sendAhead = (message: string): void => {
      hasProgress ||= message.includes('progressToken');
      send(message);
    };
    const reply = await session.receive(text, parseFrame(text), { send: sendAhead, signal });
    if (hasProgress) await sleep(PROGRESS_LEAD_MS);
    if (reply !== undefined) send(reply);
  };
  const line = (chunks: Buffer[]): void => {
    const text = Buffer.concat(chunks).toString();
    if (text.trim() === '') return;
    const work: Promise<void> = answer(text).finally(() => working.delete(work));
    working.add(work);
  };
  const lines = new LineReader({ line, isWhole: () => false, overflow: () => send(TOO_LARGE) }, MAX_FRAME_BYTES);
  await finished(
    input.on('data', (chunk: Buffer) => lines.push(chunk, 0)),
    { writable: false },
  ).catch(() => {});
  lines.end();
  session.close();
  await Promise.all(working);
}
