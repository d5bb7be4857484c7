/** Names what printed a line on stdout that is no message. */
import { programOf } from './language.ts';
import type { Cause } from './rules.ts';

const SCRIPT_HEADER = "It is the header of the package manager's run command.";

const CULPRITS: [pattern: RegExp, clue: string, fix?: string][] = [
  [
    /^\[dotenvx?@|inject(?:ing|ed) env \(/,
    "It is dotenv's banner.",
    "Load it with { quiet: true }, or set DOTENV_CONFIG_QUIET=true in the server's environment.",
  ],
  [
    /^(?:added \d{1,6} packages?|Requirement already satisfied|Collecting \S|Successfully installed)/,
    'It comes from installing packages.',
    "Install them beforehand, or send the installer's output to stderr.",
  ],
  [
    /:: Spring Boot ::|^ {2}\. {3}____ /,
    "It is Spring Boot's banner.",
    'Set spring.main.banner-mode=off, and send its console log to stderr.',
  ],
  [
    /^(?:Building\.\.\.|Using launch settings from)/,
    'It comes from dotnet run.',
    'Publish the server, and launch what that puts out.',
  ],
  [
    /^> Task :|^\[INFO\] Scanning for projects/,
    'It comes from the build tool.',
    'Build a jar, and launch it with java -jar.',
  ],
  [
    /^\[?\d{4}[-/]\d\d[-/]\d\d|^\[?\d\d:\d\d:\d\d|^\[?(?:trace|debug|dbug|info|warn|warning|error)\b|\b(?:DEBUG|INFO|WARN)\b/i,
    'It looks like a logger that writes to stdout.',
  ],
];

export const runsScript = (words: string[]): boolean =>
  words.slice(0, 3).some((word) => /^(?:npm|pnpm|yarn)$/.test(programOf(word)));

export const isFramingHeader = (line: string): boolean =>
  /^Content-(?:Length: ?\d{1,12}$|Type: ?application\/)/i.test(line);

export function causeOfNoise(line: string, words: string[]): Cause {
  if (/^\s{0,8}\{.{0,300}["']jsonrpc["']/.test(line) && !/["']method["']/.test(line)) return { name: 'broken-json' };
  if (/^> \S{1,214}@\d|^yarn run v\d/.test(line) || (/^[>$] /.test(line) && runsScript(words)))
    return {
      name: 'stdout-text',
      clue: SCRIPT_HEADER,
      fix: 'Add --silent before run, or launch the script with node itself.',
    };
  const [, clue, fix] = CULPRITS.find(([pattern]) => pattern.test(line)) ?? [];
  return { name: 'stdout-text', clue, fix };
}
