/** A mock of the window runs on a thread of its own, so that neither indexing nor a large reply holds up anything else. */
import { parentPort, workerData } from 'node:worker_threads';
import type { MockMiss, MockOptions, MockTally } from '../../../shared/api/mocks.ts';
import { serveHttp } from './http.ts';
import { Recording } from './recording.ts';

export type MockOrder = MockOptions & { capture: string };
export type MockNews = MockTally & { url: string };

const KEPT_MISSES = 20;
const NEWS_MS = 200;

const { capture, port, latency } = workerData as MockOrder;
const news: MockNews = { url: '', answers: 0, misses: 0, latestMisses: [] };
let due: NodeJS.Timeout | undefined;

function tell(): void {
  due = undefined;
  parentPort!.postMessage(news, []);
}

function answered(): void {
  news.answers++;
  due ??= setTimeout(tell, NEWS_MS);
}

function missed(request: string, explanation: string): void {
  const miss: MockMiss = { number: ++news.misses, request, explanation };
  news.latestMisses = [miss, ...news.latestMisses].slice(0, KEPT_MISSES);
  due ??= setTimeout(tell, NEWS_MS);
}

// A failure ends the thread, and reaches its owner as an error.
void serveHttp({ recording: new Recording(capture), latency, answered, missed }, port).then((url) => {
  news.url = url;
  return tell();
});
