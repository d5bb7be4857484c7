/** Records what a response carries, and hands its messages on. */
import { formatBytes, formatDuration } from '../../../shared/format.ts';
import { MAX_FRAME_BYTES } from '../../../shared/limits.ts';
import { parseFrame } from '../../../shared/protocol/message.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Failure } from '../failure.ts';
import {
  type Body,
  carriesMessage,
  MAX_ERROR_BODY_BYTES,
  readBody,
  readEvents,
  type ServerEvent,
  startOf,
  textOfEvent,
} from '../http/bodies.ts';
import { statusFailure } from '../http/causes.ts';
import type { Endpoint } from '../http/endpoint.ts';
import type { HttpResponse } from '../http/http-client.ts';
import type { TransportListener } from './transport.ts';

/** One request's reply, or the server's own stream. It may take several responses, when it is resumed. */
export interface Stream {
  /** Names it in a diagnosis. */
  label: string;
  requestId?: string;
  isAnswered?: boolean;
  lastEventId?: string;
  retryMs?: number;
  /** The `endpoint` event of HTTP+SSE. */
  onEndpoint?(path: string): void;
}

/** Events that come this close together, after this long a wait, were probably held back. */
const BUNCH = { events: 3, withinMs: 20, afterMs: 500 };

export const isEventStream = ({ status, contentType }: HttpResponse): boolean =>
  status < 300 && contentType === 'text/event-stream';

export class HttpReplies {
  constructor(
    private readonly endpoint: Endpoint,
    private readonly recorder: Recorder,
    private readonly conn: number,
    private readonly listener: TransportListener,
  ) {}

  /** Reads to the end. Gives what it would mean if no reply was in it. */
  async read(response: HttpResponse, stream: Stream, sentAt: number): Promise<Failure> {
    const failure = isEventStream(response)
      ? await this.readStream(response, stream, sentAt)
      : await this.readWhole(response, stream);
    await this.recorder.caughtUp();
    return failure;
  }

  private deliver(chunks: Buffer[], { exchange, status }: HttpResponse, stream: Stream, sse?: string): void {
    const { recorder, conn } = this;
    recorder.line(
      { t: recorder.now(), conn, from: 'server', channel: 'message', chunks, end: '\n', fields: { exchange, sse } },
      (piece) => {
        stream.isAnswered ||= piece.frame?.messages.some(
          ({ type, id }) => type === 'error' || (type === 'result' && id === stream.requestId),
        );
        this.listener.receive(piece, { requestId: stream.requestId, status });
      },
    );
  }

  private cutShort(ending: Body['ending'], { label }: Stream): Failure | undefined {
    if (ending === 'too large')
      return new Failure(
        'limit',
        `The reply to ${label} is over ${formatBytes(MAX_FRAME_BYTES)}, the limit for a frame.`,
      );
    if (ending === 'undecodable')
      return new Failure('http', `The response to ${label} cannot be decompressed as its Content-Encoding says.`);
    return ending === 'dropped'
      ? new Failure('http', `The connection was dropped in the middle of the response to ${label}.`)
      : undefined;
  }

  private async readWhole(response: HttpResponse, stream: Stream): Promise<Failure> {
    const isSuccess = response.status < 300;
    const { chunks, ending } = await readBody(response.body, isSuccess ? MAX_FRAME_BYTES : MAX_ERROR_BODY_BYTES);
    const start = startOf(chunks, MAX_ERROR_BODY_BYTES);
    const isMessage = isSuccess
      ? ending !== 'too large' && /^\s*[{[]/.test(start.toString('utf8', 0, 100))
      : parseFrame(start.toString())?.messages[0]?.type === 'error';
    const refusal = isMessage
      ? { ...response, url: response.url.origin + response.url.pathname, body: '' }
      : await this.endpoint.refusalOf(response, start);
    if (isMessage) this.deliver(chunks, response, stream);
    const cut = isSuccess ? this.cutShort(ending, stream) : undefined;
    if (cut || !isMessage || !isSuccess) return cut ?? statusFailure(stream.label, refusal);
    return new Failure('http', `The body that answers ${stream.label} is not a valid JSON-RPC reply to it.`, [
      ['Body', this.recorder.masker.text(start.toString('utf8', 0, 50_000)).slice(0, 600)],
    ]);
  }

  private async readStream(response: HttpResponse, stream: Stream, sentAt: number): Promise<Failure> {
    const arrivals = { count: 0, first: 0, last: 0 };
    const onEvent = (event: ServerEvent): void => {
      const { data, id, retry, otherLines } = event;
      stream.lastEventId = id ?? stream.lastEventId;
      stream.retryMs = retry ?? stream.retryMs;
      if (carriesMessage(event)) {
        arrivals.last = performance.now();
        if (arrivals.count++ === 0) arrivals.first = arrivals.last;
        return this.deliver(data, response, stream, otherLines.join('\n') || undefined);
      }
      this.endpoint.client.record(response.exchange, 'server', 'sse', textOfEvent(event));
      if (event.event === 'endpoint') stream.onEndpoint?.(Buffer.concat(data).toString());
    };
    const ending = await readEvents(response.body, MAX_FRAME_BYTES, onEvent);
    const { count, first, last } = arrivals;
    if (stream.requestId && count >= BUNCH.events && last - first < BUNCH.withinMs && first - sentAt > BUNCH.afterMs) {
      this.listener.warn(
        `The ${count} events of ${stream.label} arrived together after ${formatDuration(first - sentAt)}. A proxy, or compression, is probably buffering the stream.`,
      );
    }
    return (
      this.cutShort(ending, stream) ??
      new Failure('http', `The server ended the event stream of ${stream.label} without a reply.`)
    );
  }
}
