/** Progress and Cancel for all long work on the worker. Outside `asWork`, as on the command line, reporting does nothing. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { CANCELLED, type Work, type WorkKind } from '../../../shared/api/work.ts';

const NEWS_MS = 100;

interface Running {
  work: Work;
  isCancelled: boolean;
}

const current = new AsyncLocalStorage<Running>();
const running = new Set<Running>();
let listener: ((all: Work[]) => void) | undefined;
let toldAt = 0;

function tell(): void {
  toldAt = performance.now();
  listener?.(Array.from(running, ({ work }) => work));
}

export function watchWork(watcher: (all: Work[]) => void): void {
  listener = watcher;
}

export async function asWork<T>(kind: WorkKind, path: string, run: () => Promise<T>): Promise<T> {
  const one: Running = { work: { kind, path, stage: 'Starting' }, isCancelled: false };
  running.add(one);
  tell();
  try {
    return await current.run(one, run);
  } finally {
    running.delete(one);
    tell();
  }
}

export function cancelWork(kind: WorkKind, path: string): void {
  for (const one of running) one.isCancelled ||= one.work.kind === kind && one.work.path === path;
}

export function throwIfCancelled(): void {
  if (current.getStore()?.isCancelled) throw new Error(CANCELLED);
}

/** Cheap enough for each record. It throws once the work is cancelled. */
export function report(stage: string, fraction?: number): void {
  throwIfCancelled();
  const one = current.getStore();
  if (!one || performance.now() - toldAt < NEWS_MS) return;
  one.work = { ...one.work, stage, fraction };
  tell();
}
