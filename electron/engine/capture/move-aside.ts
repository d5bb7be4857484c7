import fs from 'node:fs';
import path from 'node:path';

/** Gives a file the first free name such as run.1.tapline, and returns that. */
export function moveAside(file: string): string {
  const { dir, name, ext } = path.parse(file);
  const numbered = (n: number): string => path.join(dir, `${name}.${n}${ext}`);
  let n = 1;
  while (fs.existsSync(numbered(n))) n++;
  fs.renameSync(file, numbered(n));
  return numbered(n);
}

/** Returns where the earlier file is now. */
export async function replaceKeeping(file: string, source: string): Promise<string> {
  const real = fs.realpathSync(file);
  const copy = `${real}.${process.pid}.new`;
  await fs.promises.copyFile(source, copy);
  const kept = moveAside(real);
  fs.renameSync(copy, real);
  return kept;
}
