/** Files that name the process that needs them. A kill leaves them behind, and whoever looks next removes them. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The first group of `pattern` is the pid. That may be a stranger's by now, so a file from before `since` is not in use. */
export function filesInUse(folder: string, pattern: RegExp, since: number = Date.now() - os.uptime() * 1000): string[] {
  return fs.readdirSync(folder).flatMap((name) => {
    const pid = pattern.exec(name)?.[1];
    const file = path.join(folder, name);
    const stat = pid && fs.statSync(file, { throwIfNoEntry: false });
    if (!stat) return [];
    if (isRunning(Number(pid)) && stat.mtimeMs >= since) return [file];
    try {
      fs.rmSync(file, { force: true });
    } catch {
      // In a shared folder it may be another user's.
    }
    return [];
  });
}
