/** A task outlives its connection, so a cancelled call gets this long to cancel it. */
export const CANCEL_GRACE_MS = 500;

/** The promise's value, or undefined if it takes longer. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout;
  return Promise.race([
    promise,
    new Promise<undefined>((resolve) => (timer = setTimeout(resolve, ms, undefined))),
  ]).finally(() => clearTimeout(timer));
}

/** Rejects with the signal's reason. */
export function aborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) =>
    signal.aborted
      ? reject(signal.reason)
      : signal.addEventListener('abort', () => reject(signal.reason), { once: true }),
  );
}

/** Runs steps one at a time, in the order they were asked for. */
export class Turns {
  /** Settles when every step so far has ended, however it did. */
  idle: Promise<unknown> = Promise.resolve();

  take<Result>(step: () => Promise<Result>): Promise<Result> {
    const done = this.idle.then(step);
    this.idle = done.catch(() => {});
    return done;
  }
}
