/** What `replay` and `diff` share: reading captures, and printing how they compare. */
import { CaptureReader } from '../electron/engine/capture/reader.ts';
import { UsageError } from '../electron/engine/failure.ts';
import type { Comparison } from '../electron/engine/replay/comparison.ts';
import { reported } from '../electron/engine/replay/reported.ts';
import { Script } from '../electron/engine/replay/script.ts';
import { plural } from '../shared/format.ts';
import { ignoreProblem } from '../shared/replay/ignore.ts';
import { asJson, asJUnit, asText, type Totals, totalsOf } from '../shared/replay/report.ts';
import { captureAt } from './capture-argument.ts';
import { print, printJson, warn } from './output.ts';

export interface ReportFlags {
  json?: boolean;
  ignore?: string[];
  format?: 'text' | 'json' | 'junit';
}

export const formatOf = ({ format, json }: ReportFlags): ReportFlags['format'] => format ?? (json ? 'json' : 'text');

export function checkIgnored({ ignore = [] }: ReportFlags): void {
  const problem = ignore.map(ignoreProblem).find(Boolean);
  if (problem) throw new UsageError(problem);
}

export async function scriptAt(file: string): Promise<Script> {
  const reader = new CaptureReader(await captureAt(file));
  while (reader.advance());
  const damaged = reader.timeline.problems.get('unreadable');
  if (damaged) warn(`${file} has ${plural(damaged.count, 'damaged line')}, which \`tapline show\` points out.`);
  if (reader.cutOff) warn(`${file} is cut off in its last record, which is left out.`);
  return new Script(() => reader);
}

export function printComparison(comparison: Comparison, command: string, file: string, flags: ReportFlags): Totals {
  const steps = reported(comparison, flags.ignore ?? []);
  const format = formatOf(flags);
  if (format === 'json') printJson(asJson(steps));
  else print(format === 'junit' ? asJUnit(steps, `tapline ${command}`, file) : asText(steps));
  return totalsOf(steps);
}
