/** Tells what a server is written in, from its command and from what it printed. */
export type Language = 'node' | 'python' | 'go' | 'java' | 'dotnet' | 'rust' | 'docker';

const PROGRAMS: [Language, RegExp][] = [
  ['node', /^(?:node|nodejs|npx|npm|pnpm|pnpx|yarn|bunx?|deno|tsx|ts-node)$|\.[cm]?[jt]s$/],
  ['python', /^(?:python[\d.]{0,6}w?|py|uvx?|pipx|poetry|pdm|conda|fastmcp)$|\.py$/],
  ['go', /^go$|\.go$/],
  ['java', /^(?:javaw?|jbang|mvnw?|gradlew?)$|\.jar$/],
  ['dotnet', /^(?:dotnet|dnx)$|\.(?:dll|csproj)$/],
  ['rust', /^cargo$/],
  ['docker', /^(?:docker|podman)$/],
];

const TRACES: [Language, RegExp][] = [
  ['python', /Traceback \(most recent call last\)|ModuleNotFoundError|Unicode(?:En|De)codeError|Uvicorn running/],
  ['node', /node:internal|^Node\.js v\d|^npm (?:error|ERR!)/m],
  ['go', /^goroutine \d{1,9} \[/m],
  ['java', /Exception in thread "|\bjava\.lang\.|org\.springframework/],
  ['dotnet', /Unhandled exception\. System\.|Microsoft\.Hosting/],
  ['rust', /RUST_BACKTRACE|' panicked at /],
];

const MAX_WORDS = 8;
const KEPT_WORD_END = 200;

/** The last part of a path, without what Windows adds to a program's name. */
export const programOf = (word: string): string =>
  word
    .slice(-KEPT_WORD_END)
    .split(/[\\/]/)
    .at(-1)!
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$/, '');

/** The arguments count too, since `cmd /c npx` and `env python` only wrap the real program. */
export function languageOfCommand(words: string[]): Language | undefined {
  for (const program of words.slice(0, MAX_WORDS).map(programOf)) {
    const found = PROGRAMS.find(([, pattern]) => pattern.test(program));
    if (found) return found[0];
  }
  return undefined;
}

export const languageOfOutput = (output: string): Language | undefined =>
  TRACES.find(([, pattern]) => pattern.test(output))?.[0];
