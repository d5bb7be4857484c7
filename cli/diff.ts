import { Comparison } from '../electron/engine/replay/comparison.ts';
import { diffCaptures } from '../electron/engine/replay/diff.ts';
import { checkIgnored, printComparison, type ReportFlags, scriptAt } from './compared.ts';
import { EXIT, type ExitCode } from './output.ts';

export async function diff(first: string, second: string, flags: ReportFlags): Promise<ExitCode> {
  checkIgnored(flags);
  const comparison = new Comparison(await scriptAt(first), await scriptAt(second));
  Array.from(diffCaptures(comparison));
  return printComparison(comparison, 'diff', first, flags).changed > 0 ? EXIT.found : EXIT.fine;
}
