/** How two runs were started, and what each client announced. */
import { plural } from '../format.ts';
import { JsonSpan } from '../json/span.ts';
import { asObject, asString, tryParse } from '../json/value.ts';
import { compact } from '../json/write.ts';
import { isSecretName } from '../secrets/conceal.ts';
import { lineOf } from '../servers/command-line.ts';
import type { StdioTarget } from '../servers/settings.ts';
import { jsonDiff } from './json-diff.ts';
import { type Run, type RunFact, withoutLabels } from './run-facts.ts';

type Runs = [host: Run, own: Run];
type Reading = (run: Run) => string | undefined;

/** Set by shells and terminals, and seldom read by a server. */
export const INCIDENTAL = /^(?:_|PATH|PWD|OLDPWD|SHLVL|SHELL|TERM|LOGNAME|USER|ELECTRON_RUN_AS_NODE|TAPLINE_\w+)$/i;

const stdioOf = ({ target }: Run): StdioTarget | undefined => (target?.transport === 'stdio' ? target : undefined);
const lacking = (these: string[], others: string[]): string[] => these.filter((one) => !others.includes(one));

function weightOf(isSame: boolean, mayBeCause: boolean): RunFact['weight'] {
  if (isSame) return 'same';
  return mayBeCause ? 'cause' : 'minor';
}

/** A fact that one of the captures lacks is left out. */
function fact(runs: Runs, title: string, weight: RunFact['weight'], effect: string, read: Reading): RunFact[] {
  const [host, own] = runs.map(read);
  if (host === undefined || own === undefined) return [];
  const isSame = withoutLabels(host) === withoutLabels(own);
  return [{ title, weight: isSame ? 'same' : weight, effect, host: { text: host }, own: { text: own } }];
}

function pathFact([host, own]: Runs): RunFact[] {
  if (!host.variables || own.path === undefined) return [];
  const [theirs, ours] = [host, own].map(({ path = '' }) => [
    ...new Set(path.split(/;|^[a-z]:\\/i.test(path) ? ';' : ':').filter(Boolean)),
  ]) as [string[], string[]];
  const missing = lacking(ours, theirs);
  const extra = lacking(theirs, ours);
  const isReordered = lacking(ours, missing).join('\n') !== lacking(theirs, extra).join('\n');
  const programFolder = host.program ? undefined : own.program?.replace(/[\\/][^\\/]*$/, '');
  const effects = [
    missing.includes(programFolder!) && `Tapline found the command in ${programFolder}. Give the host its full path.`,
    missing.length > 0 &&
      `The host lacks ${plural(missing.length, 'folder')}, so a program that the server starts from there is not found.`,
    isReordered && 'The order differs, so a name may find another version of a program.',
    extra.length > 0 &&
      `The host has ${plural(extra.length, 'folder')} more, which may hold another version of a program.`,
  ];
  const listed = (folders: string[], alone: string[]): string =>
    folders.map((folder) => (alone.includes(folder) ? `${folder}  (only here)` : folder)).join('\n') || 'Not set';
  const effect = effects.filter(Boolean).join(' ');
  const weight = weightOf(effect === '', missing.length > 0 || isReordered);
  return [
    { title: 'PATH', weight, effect, host: { text: listed(theirs, extra) }, own: { text: listed(ours, missing) } },
  ];
}

function variablesFact([host, own]: Runs): RunFact[] {
  if (!host.variables || !own.variables) return [];
  const configured = Object.keys(stdioOf(own)?.env ?? {});
  const [theirs, ours] = [host.variables, own.variables].map((names) =>
    [...new Set(names)].filter((name) => !INCIDENTAL.test(name)).toSorted(),
  ) as [string[], string[]];
  const missing = lacking(ours, theirs);
  const extra = lacking(theirs, ours);
  const needed = missing.filter((name) => configured.includes(name) || isSecretName(name) || name === 'HOME');
  const isSame = missing.length + extra.length === 0;
  const only = (names: string[]): string =>
    isSame ? ours.join(' ') : names.length > 0 ? `Only here: ${names.join(' ')}` : 'No others';
  const effect =
    needed.length > 0
      ? `The host does not pass ${needed.join(', ')}. A server that needs a variable often exits at once, or fails each call. Add it to "env" in the host’s config.`
      : 'A proxy, a locale or a runtime’s options can change what a server does. Only names are compared.';
  const weight = weightOf(isSame, needed.length > 0);
  return [{ title: 'Variables', weight, effect, host: { text: only(extra) }, own: { text: only(missing) } }];
}

function capabilitiesFact(runs: Runs): RunFact[] {
  const [theirs, ours] = runs.map(({ identity }) => identity.clientCapabilities);
  if (!theirs || !ours) return [];
  const namesIn = (json: string): string[] => Object.keys(asObject(tryParse(json)));
  const missing = lacking(namesIn(ours), namesIn(theirs));
  const isSame = jsonDiff(JsonSpan.of(ours), JsonSpan.of(theirs)).length === 0;
  const effect =
    missing.length > 0
      ? `The host does not offer ${missing.join(', ')}. A server may hide the tools that need one, or fail when it asks.`
      : 'A server may choose its tools and its questions by these.';
  const weight = weightOf(isSame, missing.length > 0);
  return [
    { title: 'Client capabilities', weight, effect, host: { text: compact(theirs) }, own: { text: compact(ours) } },
  ];
}

function versionOf({ askedVersion, identity: { protocolVersion: agreed } }: Run): string | undefined {
  return agreed && askedVersion && agreed !== askedVersion
    ? `${agreed}, after asking for ${askedVersion}`
    : askedVersion;
}

function clientOf({ identity }: Run): string | undefined {
  const { name, version } = asObject(tryParse(identity.clientInfo ?? ''));
  return name === undefined ? undefined : [name, version].map(asString).join(' ').trim();
}

const commandOf = ({ target }: Run): string | undefined => target && lineOf(target, false);

export function launchFacts(...runs: Runs): RunFact[] {
  const linked = (facts: RunFact[], rowOf: (run: Run) => number | undefined): RunFact[] => {
    for (const { host, own } of facts) [host.row, own.row] = runs.map(rowOf);
    return facts;
  };
  const program =
    'The command found another file, which may be another version with other packages. Give the host a full path.';
  const folder = 'Relative paths, and files such as .env, are looked for from here. Use full paths.';
  const version = 'A server may refuse a version, or offer other features under it.';
  const launch = [
    ...fact(runs, 'Command', 'cause', 'These may not be the same server, or the same options.', commandOf),
    ...fact(runs, 'Program', 'cause', program, (run) => run.program),
    ...fact(runs, 'Folder', 'cause', folder, (run) => stdioOf(run)?.cwd || undefined),
    ...pathFact(runs),
    ...variablesFact(runs),
  ];
  const handshake = [
    ...fact(runs, 'Protocol version', 'cause', version, versionOf),
    ...capabilitiesFact(runs),
    ...fact(runs, 'Client', 'minor', 'A few servers treat clients differently by name.', clientOf),
  ];
  return [...linked(launch, (run) => run.launchRow), ...linked(handshake, (run) => run.opening?.row)];
}
