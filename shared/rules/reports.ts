/** Findings for people, for programs, for code scanning and for test runners. */
import { formatCount, oneLine, plural } from '../format.ts';
import { junitOf, type TestCase } from '../junit.ts';
import { countsOf, type Finding, type Group, rankOf } from './findings.ts';
import { type Level, LEVELS } from './rule.ts';

export interface Checked {
  groups: Group[];
  /** The file that was checked, or else the server's name. */
  subject: string;
  /** The line of the capture that holds each entry. */
  lines?: ReadonlyMap<number, number>;
  failOn: Level;
  version: string;
  /** Names the JUnit suite. */
  command: 'check' | 'probe';
}

const SHOWN_IN_GROUP = 5;

const lineOf = ({ lines }: Checked, { entry }: Finding): number | undefined =>
  entry === undefined ? undefined : lines?.get(entry);

function describe({ tool, pointer, message, targets, count }: Finding): string {
  const place = [tool, pointer].filter(Boolean).join(' ');
  return `${place && `${oneLine(place, 200)}: `}${message}${targets ? ` [${targets.join(', ')}]` : ''}${count > 1 ? ` (${formatCount(count)} times)` : ''}`;
}

export function totalsOf(groups: Group[]): string {
  const counts = countsOf(groups);
  return LEVELS.map((level) => plural(counts[level], level)).join(', ');
}

export function asText(checked: Checked): string {
  const blocks = checked.groups.map(({ rule, severity, findings }) => {
    const shown = findings.slice(0, severity === 'error' ? undefined : SHOWN_IN_GROUP);
    return [
      `${severity.padEnd(8)}${rule.title}  (${rule.id})`,
      ...shown.map((finding) => {
        const line = finding.tool === undefined ? lineOf(checked, finding) : undefined;
        return `  - ${describe(finding).replaceAll('\n', '\n    ')}${line ? ` (line ${line})` : ''}`;
      }),
      ...(findings.length > shown.length
        ? [`  - and ${formatCount(findings.length - shown.length)} more, which --json lists`]
        : []),
      ...Array.from(new Set(shown.map(({ fix }) => fix)), (fix) => `  Fix: ${fix}`),
      '',
    ].join('\n');
  });
  return [...blocks, totalsOf(checked.groups)].join('\n');
}

export function asJson(checked: Checked): string {
  const findings = checked.groups.flatMap(({ rule: { source }, findings: all }) =>
    all.map((finding) => {
      const { rule, severity, message, fix, tool, pointer, targets, effect, count } = finding;
      return {
        rule,
        severity,
        message,
        fix,
        tool,
        pointer,
        targets,
        effect,
        count,
        line: lineOf(checked, finding),
        source,
      };
    }),
  );
  return JSON.stringify({ findings });
}

export function asSarif(checked: Checked): string {
  const rules = [...new Set(checked.groups.map(({ rule }) => rule))].map(({ id, title, fix, source }) => ({
    id,
    shortDescription: { text: title },
    help: { text: fix },
    helpUri: source,
  }));
  const uri = checked.subject.split(/[\\/]/).map(encodeURIComponent).join('/');
  const results = checked.groups.flatMap(({ findings }) =>
    findings.map((finding) => ({
      ruleId: finding.rule,
      level: finding.severity,
      // SARIF reads brackets as links, and braces as placeholders.
      message: { text: `${describe(finding)} ${finding.fix}`.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') },
      locations: [
        {
          physicalLocation: { artifactLocation: { uri }, region: { startLine: lineOf(checked, finding) ?? 1 } },
          logicalLocations: finding.tool === undefined ? undefined : [{ name: finding.tool, kind: 'function' }],
        },
      ],
    })),
  );
  return JSON.stringify({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Tapline', version: checked.version, rules } }, results }],
  });
}

/** A case for each rule that fired. Those below the failing level pass, with their findings as output. */
export function asJUnit({ groups, subject, failOn, command }: Checked): string {
  const cases = groups.map(({ rule, severity, findings }): TestCase => ({
    name: `${rule.id} (${severity})`,
    outcome: rankOf(severity) <= rankOf(failOn) ? 'failure' : undefined,
    type: severity,
    message: rule.title,
    text: findings.map((finding) => `${describe(finding)}\nFix: ${finding.fix}`).join('\n'),
  }));
  return junitOf(`tapline ${command}`, subject, cases.length > 0 ? cases : [{ name: 'no findings' }], ['failure']);
}
