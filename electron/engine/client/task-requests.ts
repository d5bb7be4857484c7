/** A task outlives a failed request about it, so such a request is tried again. */
import { formatDuration } from '../../../shared/format.ts';
import { isPassingStatus } from '../../../shared/protocol/http-status.ts';
import { describeError } from '../../../shared/protocol/message.ts';
import { Failure } from '../failure.ts';
import { Backoff } from '../http/backoff.ts';
import type { Connection } from './connection.ts';
import type { Reply } from './peer.ts';

/** A wait for the result that is cut after this long was working until then. */
const HEALTHY_MS = 5000;

const mayPass = ({ stage }: Failure): boolean => stage === 'connect' || stage === 'http' || stage === 'timeout';

/** Gives up once the request has been failing for the server's timeout, and leaves the task running. */
export async function requestAboutTask(
  connection: Connection,
  taskId: string,
  method: string,
  params: string,
  signal: AbortSignal,
): Promise<Reply> {
  // In 2025-11-25 this request waits for the task's end.
  const timeoutMs = method === 'tasks/result' ? Infinity : undefined;
  const backoff = new Backoff();
  let failingSince: number | undefined;
  for (;;) {
    const began = performance.now();
    let failure: Failure;
    try {
      // It gets no signal: a task is cancelled by its own method, and never by cancelling a request about it.
      const reply = await connection.request(method, params, { timeoutMs });
      if (!reply.failed || !isPassingStatus(reply.status)) return reply;
      failure = new Failure('http', `The server answered HTTP ${reply.status}: ${describeError(reply.body)}.`);
    } catch (error) {
      if (!(error instanceof Failure && mayPass(error))) throw error;
      failure = error;
    }
    const now = performance.now();
    if (failingSince === undefined) connection.warn(`${method} failed, and Tapline tries again. ${failure.message}`);
    if (failingSince === undefined || (timeoutMs && now - began > HEALTHY_MS)) {
      failingSince = now;
      backoff.reset();
    }
    if (now - failingSince >= connection.timeoutMs)
      throw new Failure(
        failure.stage,
        `${method} has failed for ${formatDuration(now - failingSince)}. The task ${taskId} was not cancelled, and may still be running. ${failure.message}`,
        failure.evidence,
      );
    await backoff.pause(signal);
  }
}
