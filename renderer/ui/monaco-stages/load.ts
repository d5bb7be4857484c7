import type * as Monaco from '../monaco.ts';

const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Run all at once, Monaco's code would stall the window. Each stage is a chunk of its own, with a frame after it. */
export async function loadMonaco(): Promise<typeof Monaco> {
  await import('./model.ts').then(nextTask);
  await import('./view.ts').then(nextTask);
  await import('./services.ts').then(nextTask);
  return import('../monaco.ts').finally(nextTask);
}
