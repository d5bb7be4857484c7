/** What a launch looked like, and what about it commonly goes wrong in a host. */
import fs from 'node:fs';
import path from 'node:path';
import type { Evidence } from '../../../shared/capture/record.ts';
import { concealTarget } from '../../../shared/secrets/conceal.ts';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import type { LaunchPlan } from './launch-plan.ts';

const PLACEHOLDER = /\$\{[^}]+\}|^\$[A-Z_][A-Z\d_]+$|^%[A-Z_][A-Z\d_]+%$/;

function isRelativePath(word: string, cwd: string): boolean {
  if (path.isAbsolute(word) || word.startsWith('-') || !/[./\\]/.test(word)) return false;
  return /^\.\.?[\\/]|^[\w./\\-]+\.(?:[cm]?[jt]s|py|jar|rb|sh)$/.test(word) || fs.existsSync(path.resolve(cwd, word));
}

function relativePaths(target: StdioTarget): Evidence[] {
  const words = [...(/[\\/]/.test(target.command) ? [target.command] : []), ...target.args];
  const lines = words
    .filter((word) => isRelativePath(word, target.cwd))
    .map((word) => {
      const full = path.resolve(target.cwd, word);
      return `${word} → ${full}${fs.existsSync(full) ? '' : ' (does not exist)'}`;
    });
  return lines.length > 0 ? [['Relative paths', lines.join('\n')]] : [];
}

/** Inherited variables are listed by name alone: their values are the user's business. */
export function describeLaunch(
  target: StdioTarget,
  plan: LaunchPlan,
): { args: string[]; env: Record<string, string>; evidence: Evidence[] } {
  const { args, env } = concealTarget(target).target;
  const inherited = Object.keys(plan.env).filter((name) => name !== 'PATH' && !plan.configured.includes(name));
  const configured = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const evidence: Evidence[] = [
    ['Program', plan.file],
    ['Arguments', args.map((arg) => JSON.stringify(arg)).join('\n')],
    ['Folder', plan.cwd],
    ...relativePaths({ ...target, args }),
    ['Configured variables', configured.join('\n')],
    [
      plan.inheritsAll ? 'Inherited variables (all)' : 'Inherited variables (as a host passes)',
      inherited.toSorted().join(' '),
    ],
    [`PATH (${plan.pathSource})`, plan.env.PATH?.replaceAll(path.delimiter, '\n') ?? ''],
  ];
  return { args, env, evidence: evidence.filter(([, text]) => text) };
}

export function launchWarnings(target: StdioTarget, plan: LaunchPlan): string[] {
  const values = [
    ...Object.entries(target.env),
    ...target.args.map((arg, index) => [`Argument ${index + 1}`, arg] as const),
  ];
  const warnings = values
    .filter(([, value]) => PLACEHOLDER.test(value))
    .map(([name]) => `${name} holds a placeholder that nothing expanded. The server gets it as literal text.`);
  const ownFolders = process.env.PATH?.split(path.delimiter) ?? [];
  if (
    plan.pathSource === 'login shell' &&
    !/[\\/]/.test(target.command) &&
    !ownFolders.includes(path.dirname(plan.file))
  ) {
    warnings.push(
      `${plan.file} is only on the login shell's PATH. A host started from the desktop may not find it: give it the full path.`,
    );
  }
  return warnings;
}

/** What to look at first when a server dies before its handshake. */
export function startUpEvidence(target: StdioTarget, plan: LaunchPlan, stderr: string): Evidence[] {
  const mentioned = new Set(stderr.match(/\b[A-Z][A-Z\d]*_[A-Z\d_]+\b/g));
  const withheld = [...mentioned].filter((name) => process.env[name] !== undefined && plan.env[name] === undefined);
  const note = `${withheld.join(', ')}: set where Tapline runs, but a server gets only the variables configured for it, as in a host.`;
  return [
    ['Program', plan.file],
    ['Folder', plan.cwd],
    ...relativePaths(target),
    ...(withheld.length > 0 ? [['Not passed', note] as Evidence] : []),
  ];
}
