/** Writes docs/rules.md. */
import { RULE_SETS } from './all-rules.ts';
import type { Rule } from './rule.ts';

const escaped = (text: string): string => text.replace(/[\\<*_|[]/g, '\\$&');

const entryOf = ({ id, severity, title, fix, source }: Rule): string =>
  `- \`${id}\`, ${severity}. **${escaped(title)}.** ${escaped(fix)} [Source](${source})`;

export function manualOfRules(): string {
  const sections = RULE_SETS.map(({ name, rules }) => `## ${name}\n\n${rules.map(entryOf).join('\n')}\n`);
  return [
    '# Rules\n',
    'Generated from the rules by `npx vitest run -u`. [Checking a server](check.md) says how to run and silence them, and how a target sets the severity.\n',
    ...sections,
  ].join('\n');
}
