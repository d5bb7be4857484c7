/** The chunks of a chat reply as text. The SDK's own reader would round numbers, and skip some servers' errors. */
import { eventReader, type ServerEvent } from '../http/bodies.ts';

const MAX_EVENT_BYTES = 16_000_000;

function dataOf({ data, otherLines }: ServerEvent): string {
  // An older llama.cpp gives an error a field of its own.
  const error = otherLines.find((line) => line.startsWith('error:'));
  return error ? `{"error":${error.slice('error:'.length)}}` : Buffer.concat(data).toString().trim();
}

export async function* chunksOf(response: Response): AsyncGenerator<string> {
  const events: ServerEvent[] = [];
  const reader = eventReader(
    MAX_EVENT_BYTES,
    (event) => events.push(event),
    () => {
      throw new Error("One event of the reply passed Tapline's limit of 16 MB.");
    },
  );
  if (response.headers.get('content-type')?.includes('json')) {
    const text = await response.text();
    // Some endpoints do not stream when there are tools, and others mislabel their stream.
    if (text.trimStart().startsWith('{')) return yield text;
    reader.push(Buffer.from(text));
  } else
    for await (const bytes of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      reader.push(Buffer.from(bytes));
      yield* events.splice(0).map(dataOf).filter(Boolean);
    }
  reader.end();
  yield* events.map(dataOf).filter(Boolean);
}
