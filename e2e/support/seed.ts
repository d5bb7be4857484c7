import fc from 'fast-check';

/** The same cases on every run. Set SEED to explore others. */
export const SEED = Number(process.env.SEED ?? 20_260_728);

/** FUZZ=100 makes the fuzz and kill tests a hundred times as long. */
export const rounds = (quick: number): number => Math.ceil(quick * Number(process.env.FUZZ ?? 1));

fc.configureGlobal({ seed: SEED, numRuns: 300 });
