import { Comparison } from '../electron/engine/replay/comparison.ts';
import { diffCaptures } from '../electron/engine/replay/diff.ts';
import { checkIgnored, formatOf, printComparison, type ReportFlags, scriptAt } from './compared.ts';
import { EXIT, type ExitCode, print } from './output.ts';

export async function diff(first: string, second: string, flags: ReportFlags): Promise<ExitCode> {
  checkIgnored(flags);
  const comparison = new Comparison(await scriptAt(first), await scriptAt(second));
  Array.from(diffCaptures(comparison));
  const [one, other] = [comparison.before.reader, comparison.after.reader];
  const isOneTapped = Boolean(one.header.tap) !== Boolean(other.header.tap);
  if (formatOf(flags) === 'text' && isOneTapped) {
    const { hostComparisonLines } = await import('../electron/engine/host-taps/host-report.ts');
    print([...hostComparisonLines(one, other), ''].join('\n'));
  }
  return printComparison(comparison, 'diff', first, flags).changed > 0 ? EXIT.found : EXIT.fine;
}
