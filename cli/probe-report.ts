/** Prints what a probe found, with a command that repeats each finding. */
import { VERSION } from '../electron/engine/version.ts';
import type { ProbeFinding, ProbeStatus } from '../shared/api/probe.ts';
import { oneLine } from '../shared/format.ts';
import { membersOf, objectOf } from '../shared/json/write.ts';
import { abridged, describeCoverage, describeRun, worstFirst } from '../shared/probe/report.ts';
import { groupsOf } from '../shared/rules/findings.ts';
import { PROBE } from '../shared/rules/probe/rules.ts';
import { asText } from '../shared/rules/reports.ts';
import { concealTarget } from '../shared/secrets/conceal.ts';
import type { ServerSettings } from '../shared/servers/settings.ts';
import { asCommand } from '../shared/servers/snippets.ts';
import { type FindingFlags, printFindings } from './findings.ts';
import type { ExitCode } from './output.ts';

/** Linux refuses a longer argument. */
const MAX_WORD_LENGTH = 130_000;
const MAX_SHOWN_COMMAND = 2000;

function commandOf({ tool, arguments: args }: ProbeFinding, settings: ServerSettings): string | undefined {
  if (args.length > MAX_WORD_LENGTH) return undefined;
  const command = asCommand({ settings, tool, args, isModern: false, isSse: false });
  // The arguments stand in single quotes. The shell writes out their filling, which would take up pages.
  return command.replace(/(?<="[^' ]{0,200})x{300,}/g, (run) => `'"$(printf %0${run.length}d 0 | tr 0 x)"'`);
}

function inFull(finding: ProbeFinding, command: string | undefined): string {
  const { message, evidence, arguments: args } = finding;
  return [
    message,
    ...(evidence ? [evidence.replace(/^/gm, '| ')] : []),
    `Arguments: ${abridged(args)}`,
    command && command.length < MAX_SHOWN_COMMAND
      ? `Repeat: ${command}`
      : 'Repeat: it is too long to print, so keep it with --save.',
  ].join('\n');
}

function overviewOf(status: ProbeStatus): string {
  const width = Math.min(40, Math.max(...status.tools.map(({ name }) => name.length)));
  const reasons = [...new Set(status.skipped.map(({ reason }) => reason))];
  const skippedFor = (reason: string): string =>
    status.skipped.flatMap((one) => (one.reason === reason ? one.tool : [])).join(', ');
  return [
    describeRun(status),
    ...status.tools.map((tool) => `  ${oneLine(tool.name, 80).padEnd(width)}  ${describeCoverage(tool)}`),
    ...reasons.map((reason) => `Skipped ${oneLine(skippedFor(reason), 400)}: ${reason}.`),
  ].join('\n');
}

export function printProbe(status: ProbeStatus, given: ServerSettings, flags: FindingFlags): ExitCode {
  const settings = { ...given, target: concealTarget(given.target).target };
  const findings = worstFirst(status.findings);
  const fired = findings.map((finding) => {
    const { rule, tool, pointer } = finding;
    return {
      rule: PROBE[rule],
      found: { message: inFull(finding, commandOf(finding, settings)), tool, pointer },
      count: 1,
    };
  });
  const checked = {
    groups: groupsOf(fired, {}),
    subject: settings.name,
    failOn: flags.failOn,
    version: VERSION,
    command: 'probe',
  } as const;
  const jsonOf = (finding: ProbeFinding): string => {
    const { message, tool, pointer, count, evidence } = finding;
    const { id: rule, severity, fix, source } = PROBE[finding.rule];
    const fields = {
      rule,
      severity,
      message,
      fix,
      tool,
      pointer,
      count,
      evidence,
      source,
      command: commandOf(finding, settings),
    };
    return objectOf([...membersOf(JSON.stringify(fields)), ['arguments', finding.arguments]]);
  };
  const { seed, state, calls, restarts, tools, skipped } = status;
  return printFindings(checked, flags, {
    text: () => `${overviewOf(status)}\n\n${asText(checked)}`,
    json: () =>
      objectOf([
        ['findings', `[${findings.map(jsonOf).join(',')}]`],
        ...membersOf(JSON.stringify({ seed, state, calls, restarts, tools, skipped })),
      ]),
  });
}
