/** The GET streams of the legacy era: resuming a reply that was cut, and keeping the server's own stream open. */
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '../../../shared/format.ts';
import { isPassingStatus } from '../../../shared/protocol/http-status.ts';
import { type Header, headerProblem } from '../../../shared/servers/settings.ts';
import { asFailure, Failure } from '../failure.ts';
import { Backoff } from '../http/backoff.ts';
import { statusFailure } from '../http/causes.ts';
import type { Endpoint } from '../http/endpoint.ts';
import type { HttpResponse } from '../http/http-client.ts';
import { type HttpReplies, isEventStream, type Stream } from './http-replies.ts';

export const STREAM_HEADERS: Header[] = [['Accept', 'text/event-stream']];

/** A server's `retry` is raised to the least, or `retry: 0` would reconnect in a tight loop. */
const RETRY_MS = { least: 250, usual: 1000, most: 2 ** 31 - 1 };
/** A reply is given up after this many reconnections in a row that bring nothing new. */
const MAX_IDLE_RECONNECTIONS = 3;
/** A stream that stayed open this long was working, even if it had nothing to say. */
const HEALTHY_MS = 5000;

/** A 409 says that the server has not yet noticed the end of the last stream. */
const mayPass = ({ stage, status }: Failure): boolean =>
  status === undefined ? stage === 'connect' || stage === 'http' : status === 409 || isPassingStatus(status);

export class HttpStreams {
  private backoff: Backoff | undefined;
  private hasWarnedOfRetry = false;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly replies: HttpReplies,
    private readonly versionHeader: () => Header[],
    private readonly warn: (text: string) => void,
  ) {}

  /** A request has succeeded, so a stream that is down need not wait out its pause. */
  serverAnswered(): void {
    this.backoff?.wake();
  }

  /** Opens a reply's stream again, for as long as that brings something. Gives the failure of its last try. */
  async resume(stream: Stream, of: number, signal: AbortSignal): Promise<Failure | undefined> {
    let failure: Failure | undefined;
    for (let idle = 0; idle < MAX_IDLE_RECONNECTIONS && !stream.isAnswered;) {
      await sleep(this.retryOf(stream), undefined, { signal });
      const opened = await this.open(stream, of, signal);
      failure = opened instanceof Failure ? opened : undefined;
      if (failure && !mayPass(failure)) break;
      idle = !(opened instanceof Failure) && (await this.read(opened, stream)) ? 0 : idle + 1;
    }
    return failure;
  }

  /** Keeps the server's own stream open until the signal aborts. Settles once the first try has an answer. */
  listen(signal: AbortSignal): Promise<unknown> {
    const stream: Stream = { label: "the server's own stream" };
    const first = this.open(stream, undefined, signal);
    // A server need not offer this stream, so nothing that goes wrong with it ends the connection.
    first.then((opened) => this.keepOpen(stream, opened, signal)).catch(() => {});
    return first;
  }

  private async keepOpen(stream: Stream, first: HttpResponse | Failure, signal: AbortSignal): Promise<void> {
    // Servers that have no such stream refuse it in many ways, 500 among them.
    if (first instanceof Failure && (!mayPass(first) || first.status === 500)) return;
    const backoff = (this.backoff = new Backoff());
    let isDown = false;
    for (let opened = first; !signal.aborted; opened = await this.open(stream, undefined, signal)) {
      if (!(opened instanceof Failure)) {
        if (isDown) this.warn("The server's own stream is open again. Notifications may have been missed meanwhile.");
        isDown = false;
        if (await this.read(opened, stream)) backoff.reset();
        await backoff.pause(signal, this.retryOf(stream));
        continue;
      }
      const isFinal = opened.status === 405;
      const isPassing = mayPass(opened);
      const plan = isFinal ? '' : ` Tapline ${isPassing ? 'keeps trying' : 'tries again after the next request'}.`;
      const cause = opened.status === undefined ? opened.message : `It answered HTTP ${opened.status}.`;
      if (!isDown || isFinal)
        this.warn(`The server's own stream is down, so its notifications do not arrive. ${cause}${plan}`);
      if (isFinal) return;
      isDown = true;
      // The server may have forgotten the event, and would then refuse it for ever.
      if (opened.status === 400) stream.lastEventId = undefined;
      await backoff.pause(signal, this.retryOf(stream), !isPassing);
    }
  }

  private retryOf({ retryMs = RETRY_MS.usual, label }: Stream): number {
    if (retryMs < RETRY_MS.least && !this.hasWarnedOfRetry) {
      this.hasWarnedOfRetry = true;
      this.warn(
        `The server sets retry: ${retryMs} on ${label}, which has a host reconnect in a tight loop. Tapline waits at least ${formatDuration(RETRY_MS.least)}.`,
      );
    }
    return Math.min(RETRY_MS.most, Math.max(RETRY_MS.least, retryMs));
  }

  /** Whether the stream brought a new event, or at least stayed open. */
  private async read(response: HttpResponse, stream: Stream): Promise<boolean> {
    const { lastEventId } = stream;
    const began = performance.now();
    await this.replies.read(response, stream, Infinity);
    return stream.lastEventId !== lastEventId || performance.now() - began >= HEALTHY_MS;
  }

  private async open(stream: Stream, of: number | undefined, signal: AbortSignal): Promise<HttpResponse | Failure> {
    const { endpoint } = this;
    const { lastEventId, requestId, label } = stream;
    const resume: Header[] = lastEventId && !headerProblem(['id', lastEventId]) ? [['Last-Event-ID', lastEventId]] : [];
    const purpose = resume.length > 0 ? `resuming after event ${lastEventId}` : "the server's own stream";
    const headers = [...STREAM_HEADERS, ...this.versionHeader(), ...resume];
    try {
      const response = await endpoint.send(
        { url: endpoint.url, method: 'GET', headers, of, purpose, optional: !requestId, signal },
        Boolean(requestId),
      );
      if (isEventStream(response)) return response;
      return statusFailure(`the resumption of ${label}`, await endpoint.refusalOf(response));
    } catch (error) {
      return asFailure(error);
    }
  }
}
