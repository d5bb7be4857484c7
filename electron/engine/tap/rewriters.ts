/** The two bodies that hold an address. Each is changed as it streams, and holds back as little as it can. */
import { Transform } from 'node:stream';

/** Past this, it is no address and no metadata, and goes on unchanged. */
const MAX_HELD_BYTES = 65_536;
const EVENT_END = /\r\n\r|\n\r|\n\n|\r\r/;

/** HTTP+SSE's first event with data. Only that data waits, until its event has ended, and never if it is JSON. */
export function endpointRewriter(toHost: (address: string) => string): Transform {
  // Latin-1 gives back every byte as it came.
  let opening: string | undefined = '';
  let sent = 0;
  const take = (text: string, end: number = text.length): Buffer =>
    Buffer.from(text.slice(sent, (sent = end)), 'latin1');
  const release = (text: string): Buffer => {
    opening = undefined;
    return take(text);
  };
  const advance = (text: string): Buffer => {
    const data = /^data: ?(.*)/m.exec(text);
    if (text.length > MAX_HELD_BYTES || /^[{[]/.test(data?.[1] ?? '')) return release(text);
    if (!data) return take(text);
    const start = data.index + data[0].length - data[1]!.length;
    const length = text.slice(start).search(EVENT_END);
    if (length < 0) return take(text, start);
    if (!/^event: ?endpoint$/m.test(text.slice(0, start + length))) return release(text);
    return release(text.slice(0, start) + toHost(data[1]!) + text.slice(start + data[1]!.length));
  };
  return new Transform({
    transform: (chunk: Buffer, _, done) =>
      done(null, opening === undefined ? chunk : advance((opening += chunk.toString('latin1')))),
    flush: (done) => done(null, opening && release(opening)),
  });
}

export function wholeRewriter(change: (body: Buffer) => Buffer): Transform {
  let held: Buffer | undefined = Buffer.alloc(0);
  return new Transform({
    transform(chunk: Buffer, _, done) {
      const all = held ? Buffer.concat([held, chunk]) : chunk;
      held = held && all.length <= MAX_HELD_BYTES ? all : undefined;
      done(null, held ? undefined : all);
    },
    flush: (done) => done(null, held && change(held)),
  });
}
