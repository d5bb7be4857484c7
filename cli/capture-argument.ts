import { needsImport } from '../electron/engine/transfer/needs-import.ts';
import { warn } from './output.ts';
import { scratchCapture } from './scratch.ts';

/** The path of a capture with the traffic of a file that was named on the command line. */
export async function captureAt(file: string): Promise<string> {
  if (!needsImport(file)) return file;
  const { importFile } = await import('../electron/engine/transfer/import/import-file.ts');
  const capture = scratchCapture();
  warn((await importFile(file, capture)).join(' '));
  return capture;
}
