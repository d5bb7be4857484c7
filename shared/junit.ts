import { escapeControls } from './format.ts';

export interface TestCase {
  name: string;
  seconds?: number;
  /** Without one, the case passes and its text is output. */
  outcome?: 'failure' | 'error' | 'skipped';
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

export function junitOf(suite: string, classname: string, cases: TestCase[]): string {
  const count = (kind: TestCase['outcome']): number => cases.filter(({ outcome }) => outcome === kind).length;
  const lines = cases.map(({ name, seconds, outcome, type, message, text = '' }) => {
    const body = outcome
      ? `<${outcome}${attributes({ type, message })}>${xml(text)}</${outcome}>`
      : text && `<system-out>${xml(text)}</system-out>`;
    return `<testcase${attributes({ classname, name, time: seconds?.toFixed(3) })}>${body}</testcase>`;
  });
  const totals = { tests: cases.length, failures: count('failure'), errors: count('error'), skipped: count('skipped') };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `<testsuite${attributes({ name: suite, ...totals })}>`,
    ...lines,
    '</testsuite>',
    '</testsuites>',
  ].join('\n');
}
