import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import spawn from 'cross-spawn';
import { messageOf } from '../../../shared/format.ts';
import { Failure } from '../failure.ts';
import type { LaunchPlan } from './launch-plan.ts';

/** `argv0` is the name that the program sees as its own. */
export async function spawnServer(plan: LaunchPlan, argv0?: string): Promise<ChildProcessWithoutNullStreams> {
  try {
    const options = { argv0, cwd: plan.cwd, env: plan.env, detached: process.platform !== 'win32', windowsHide: true };
    const child = spawn(plan.file, plan.args, options) as ChildProcessWithoutNullStreams;
    await once(child, 'spawn');
    return child;
  } catch (error) {
    // The file was just found, so what the system cannot find is its interpreter.
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const reason = missing
      ? 'the interpreter on its #! line was not found (ENOENT). A script saved with CRLF line ends fails this way too'
      : messageOf(error);
    throw new Failure('launch', `Could not launch ${plan.file}: ${reason}.`, [['Folder', plan.cwd]]);
  }
}

export const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

export function describeExit({ exitCode, signalCode }: ChildProcess): string {
  return signalCode ? `was killed by ${signalCode}` : `exited with code ${exitCode}`;
}
