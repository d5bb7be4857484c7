import { escapeControls } from './format.ts';

const TOTALS = { failure: 'failures', error: 'errors', skipped: 'skipped' };

type Outcome = keyof typeof TOTALS;

export interface TestCase {
  name: string;
  seconds?: number;
  /** Without one, the case passes and its text is output. */
  outcome?: Outcome;
  type?: string;
  message?: string;
  text?: string;
}

const xml = (text: string): string =>
  escapeControls(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

const attributes = (values: Record<string, string | number | undefined>): string =>
  Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${xml(String(value))}"`))
    .join('');

/** `outcomes` are those that this kind of suite can have, and so counts. */
export function junitOf(suite: string, classname: string, cases: TestCase[], outcomes: Outcome[]): string {
  const count = (kind: Outcome): number => cases.filter(({ outcome }) => outcome === kind).length;
  const lines = cases.map(({ name, seconds, outcome, type, message, text = '' }) => {
    const body = outcome
      ? `<${outcome}${attributes({ type, message })}>${xml(text)}</${outcome}>`
      : text && `<system-out>${xml(text)}</system-out>`;
    return `<testcase${attributes({ classname, name, time: seconds?.toFixed(3) })}${body ? `>${body}</testcase>` : '/>'}`;
  });
  const totals = Object.fromEntries(outcomes.map((outcome) => [TOTALS[outcome], count(outcome)]));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `<testsuite${attributes({ name: suite, tests: cases.length, ...totals })}>`,
    ...lines,
    '</testsuite>',
    '</testsuites>',
  ].join('\n');
}
