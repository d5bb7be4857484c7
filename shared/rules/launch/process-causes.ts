/** Reads why a process exited or kept silent from what it printed. Every pattern here is bounded. */
import type { Evidence } from '../../capture/record.ts';
import { clip } from '../../format.ts';
import { programOf } from './language.ts';
import type { Cause, RuleName } from './rules.ts';

export const CODE_PAGE_ERROR = /'(?:charmap|ascii|latin-1|gbk|big5|shift_jis|cp\d{3,4})' codec can't (?:en|de)code/;

const LISTENING =
  /\b(?:listening|running|started|serving|available)\b.{0,60}(?:https?:\/\/(?:localhost|[\d[])|\bport\b\W{0,4}\d|(?:localhost|\d|\]| ):\d{4,5}\b)/i;

const START_UP_CLUES: [RuleName, RegExp][] = [
  [
    'docker-unavailable',
    /Cannot connect to the Docker daemon|connect to the docker API|pull access denied|manifest unknown/i,
  ],
  [
    'missing-interpreter',
    /\benv: .{1,80}: No such file|bad interpreter|UnsupportedClassVersionError|You must install (?:or update )?\.NET|No interpreter found|Unable to locate a Java Runtime/,
  ],
  [
    'wrong-folder',
    /can't open file|Unable to access jarfile|Could not read package\.json|go\.mod file not found|could not find `Cargo\.toml`|Couldn't find a project to run/,
  ],
  [
    'missing-module',
    /Cannot find (?:module|package) '|No module named|ImportError: |NoClassDefFoundError|ClassNotFoundException|no required module provides|Could not load file or assembly|error while loading shared libraries|npm (?:error|ERR!) 404|not found in the package registry/,
  ],
  [
    'not-on-path',
    /: command not found|^(?:\S{0,40}\/)?sh: \d{1,5}: .{1,80}: not found|is not recognized as an internal or external/,
  ],
  ['code-page', CODE_PAGE_ERROR],
];

const MAX_QUOTED = 200;

/** The line of the output that matches, as a sentence. */
function clueIn(output: string[], pattern: RegExp): string | undefined {
  const line = output.find((candidate) => pattern.test(candidate));
  return line && `It printed ${JSON.stringify(clip(line.trim(), MAX_QUOTED))}.`;
}

const factOf = (evidence: Evidence[], wanted: string): string =>
  evidence.find(([label]) => label === wanted)?.[1] ?? '';

function withheldVariable(evidence: Evidence[]): Cause | undefined {
  const names = factOf(evidence, 'Not passed').split(':', 1)[0];
  if (!names) return undefined;
  return {
    name: 'variable-not-passed',
    clue: `Its stderr names ${clip(names, MAX_QUOTED)}, which Tapline has and the server does not get.`,
  };
}

function httpServer(output: string[]): Cause | undefined {
  // A stdio server may open a port on the side, for a dashboard or a debugger.
  if (output.some((line) => /\bstdio\b/i.test(line))) return undefined;
  const clue = clueIn(
    output.filter((line) => !line.startsWith('Debugger listening')),
    LISTENING,
  );
  return clue ? { name: 'http-on-stdio', clue } : undefined;
}

export function causeOfEarlyExit(output: string[], evidence: Evidence[], words: string[]): Cause {
  // Node says "Cannot find module" of its main script too, and then nothing required it.
  const lacksScript = output.some((line) => line.includes('requireStack: []'));
  for (const [name, pattern] of START_UP_CLUES) {
    const clue = clueIn(output, pattern);
    if (!clue) continue;
    // The command itself was found, so advice on installing its language would mislead.
    if (name === 'not-on-path')
      return { name, clue, fix: 'Install that program, or add its folder to the PATH that the server gets.' };
    return { name: name === 'missing-module' && lacksScript ? 'wrong-folder' : name, clue };
  }
  const known = withheldVariable(evidence) ?? httpServer(output);
  if (known) return known;
  const isContainer = /^(?:docker|podman)$/.test(programOf(words[0] ?? '')) && words.includes('run');
  if (isContainer && !words.some((word) => /^-[a-z]{0,3}i[a-z]{0,3}$|^--interactive/.test(word)))
    return { name: 'early-exit', fix: 'Add -i to docker run. Without it, the container gets no stdin.' };
  return { name: 'early-exit', clue: clueIn(output.toReversed(), /^\s{0,8}[\w.]{0,60}(?:Error|Exception)\b|^panic: /) };
}

export function causeOfCrash(output: string[], signal: unknown): Cause {
  if (signal === 'SIGKILL' || signal === 'SIGTERM')
    return {
      name: 'crash',
      fix: 'It was told to end, most likely from outside: by a person, a supervisor, or the system when memory ran out. Look at its memory use and the system log.',
    };
  const clue = clueIn(output, CODE_PAGE_ERROR);
  return clue ? { name: 'code-page', clue } : { name: 'crash' };
}

export const causeOfSilence = (output: string[]): Cause => httpServer(output) ?? { name: 'no-answer' };
