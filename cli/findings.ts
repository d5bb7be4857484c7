/** What `check` and `probe` share: findings in the format that was asked for, and the exit code that they lead to. */
import { rankOf } from '../shared/rules/findings.ts';
import { asJUnit, asSarif, type Checked } from '../shared/rules/reports.ts';
import type { Level } from '../shared/rules/rule.ts';
import { EXIT, type ExitCode, print, printJson } from './output.ts';

export interface FindingFlags {
  failOn: Level;
  format?: 'text' | 'json' | 'sarif' | 'junit';
  json?: boolean;
}

export function printFindings(
  checked: Checked,
  flags: FindingFlags,
  own: Record<'text' | 'json', () => string>,
): ExitCode {
  const format = flags.format ?? (flags.json ? 'json' : 'text');
  if (format === 'text') print(own.text());
  else if (format === 'junit') print(asJUnit(checked));
  else printJson(format === 'json' ? own.json() : asSarif(checked));
  return checked.groups.some(({ severity }) => rankOf(severity) <= rankOf(flags.failOn)) ? EXIT.found : EXIT.fine;
}
