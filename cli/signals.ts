import os from 'node:os';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Keeps these signals from killing the process. `stop` gets the exit code that a shell would have shown for one. */
export function onStopSignal(stop: (exitCode: number) => void): void {
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop(128 + os.constants.signals[signal]));
}
