import { SecretScanner } from '../secrets/scanner.ts';
import type { ReportedStep } from './report.ts';
import { keyOf } from './tokens.ts';

/** A report ends up in CI's logs, so it is scanned as an export is. */
export function withoutSecrets(steps: ReportedStep[]): ReportedStep[] {
  const scanner = new SecretScanner();
  // A value is scanned under its key, which may be all that gives it away.
  const under = (key: string, json: string): string => {
    const start = `{${JSON.stringify(key)}:`;
    const masked = scanner.text(`${start}${json}}`);
    return masked.startsWith(start) ? masked.slice(start.length).replace(/\}$/, '') : masked;
  };
  const text = (key: string, value: string): string => under(key, JSON.stringify(value)).slice(1, -1);
  const pass = (): ReportedStep[] =>
    steps.map((step) => ({
      ...step,
      subject: step.subject && scanner.text(step.subject),
      reason: step.reason && scanner.text(step.reason),
      carried: step.carried?.map(({ key, before, after }) => ({
        key,
        before: text(key, before),
        after: text(key, after),
      })),
      changes: step.changes.map((change) => {
        const [before, after] = [change.before, change.after].map((json) => json && under(keyOf(change.pointer), json));
        return { ...change, before, after };
      }),
    }));
  pass();
  scanner.startMasking();
  return pass();
}
