import type { Readable } from 'node:stream';

/** Node reads up to 2 MB from every ready pipe before it turns to anything else, such as the window. */
const TURN_MS = 6;

let turnBegan: number | undefined;
const paused: Readable[] = [];

function endTurn(): void {
  turnBegan = undefined;
  for (const stream of paused.splice(0)) stream.resume();
}

/** Once this turn of the event loop has had its share of reading, each stream waits for the next. */
export function readFairly(stream: Readable, take: (chunk: Buffer) => void): void {
  stream.on('data', (chunk: Buffer) => {
    if (turnBegan === undefined) setImmediate(endTurn);
    turnBegan ??= performance.now();
    if (performance.now() - turnBegan < TURN_MS) return take(chunk);
    paused.push(stream.pause());
    stream.unshift(chunk);
  });
}
