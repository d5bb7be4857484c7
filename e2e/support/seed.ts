import fc from 'fast-check';

// The same cases on every run. Set SEED to explore others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_260_728), numRuns: 300 });
