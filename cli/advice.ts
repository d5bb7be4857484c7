/** The cure for a failed connection, from the same rules that the window uses. */
import fs from 'node:fs';
import { captureSubject } from '../electron/engine/check/subjects.ts';
import { FORMAT_VERSION, isFailure } from '../shared/capture/record.ts';
import type { Target } from '../shared/servers/settings.ts';
import { scratchCapture } from './scratch.ts';

export function adviceOn(target: Target, records: string): string | undefined {
  const file = scratchCapture();
  fs.writeFileSync(file, `${JSON.stringify({ tapline: FORMAT_VERSION, target })}\n${records}`);
  const { fired, reader } = captureSubject(file);
  const cause = fired()
    .filter(({ entry }) => entry !== undefined && isFailure(reader.load(entry).record))
    .toSorted((a, b) => b.entry! - a.entry!)[0];
  reader.file.close();
  fs.rmSync(file);
  return cause && (cause.found.fix ?? cause.rule.fix);
}
