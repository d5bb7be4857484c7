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
