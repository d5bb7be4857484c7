import { captureSubject, fileSubject, type Subject } from '../electron/engine/check/subjects.ts';
import type { Connection } from '../electron/engine/client/connection.ts';
import { declaredLists, fetchList } from '../electron/engine/client/lists.ts';
import { Failure, UsageError } from '../electron/engine/failure.ts';
import { VERSION } from '../electron/engine/version.ts';
import { formatCount, plural } from '../shared/format.ts';
import { indent } from '../shared/json/write.ts';
import { ALL_RULES, firedOnChange } from '../shared/rules/all-rules.ts';
import { tokensOfTool } from '../shared/rules/cost-rules.ts';
import { type Fired, groupsOf, matrixOf, type Silence } from '../shared/rules/findings.ts';
import { asJson, asText } from '../shared/rules/reports.ts';
import type { Catalog } from '../shared/rules/rule.ts';
import { API_FORMATS, type ApiFormat, exportCatalog } from '../shared/targets/export.ts';
import { TARGET_IDS, type TargetId } from '../shared/targets/ids.ts';
import { captureAt } from './capture-argument.ts';
import { type FindingFlags, printFindings } from './findings.ts';
import { EXIT, type ExitCode, printDiagnosis, printJson, warn } from './output.ts';
import { scratchCapture } from './scratch.ts';
import { type SessionFlags, withServer } from './session.ts';

export interface CheckFlags extends SessionFlags, FindingFlags {
  for?: string[];
  against?: string;
  silence?: string[];
  export?: string;
}

function oneOf<Word extends string>(flag: string, word: string, known: readonly Word[]): Word {
  if (known.includes(word as Word)) return word as Word;
  throw new UsageError(`${flag} does not know ${JSON.stringify(word)}. It takes ${known.join(', ')}.`);
}

function silenceOf(word: string): Silence {
  const [, rule, tool] = /^([^:]*)(?::(.*))?$/s.exec(word)!;
  if (ALL_RULES.some(({ id }) => id === rule)) return { rule: rule!, tool };
  throw new UsageError(`--silence does not know the rule ${JSON.stringify(rule)}. Each finding names its own.`);
}

async function listAll(connection: Connection): Promise<ExitCode> {
  const listings = await Promise.all(declaredLists(connection.agreement).map((name) => fetchList(connection, name)));
  const failures = listings.flatMap(({ failure }) => failure ?? []);
  const fatal = failures.find(({ stage }) => stage !== 'list');
  if (fatal) throw fatal;
  return failures.length > 0 ? EXIT.found : EXIT.fine;
}

type Gathered = Subject & { failure?: Failure; listing?: ExitCode; silenced?: Silence[] };

/** It only lists: no tool is called. */
async function liveSubject(flags: CheckFlags, words: string[]): Promise<Gathered> {
  const record = flags.record ?? scratchCapture();
  const rest: Omit<Gathered, keyof Subject> = {};
  try {
    rest.listing = await withServer({ ...flags, record }, words, {
      run: listAll,
      onTarget: ({ silenced }) => (rest.silenced = silenced),
    });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    rest.failure = error;
  }
  return { ...captureSubject(record), ...rest };
}

function overviewOf({ tools }: Catalog, fired: Fired[], targets: TargetId[]): string {
  const matrix = matrixOf(fired, tools);
  const tokens = tools.reduce((sum, tool) => sum + tokensOfTool(tool), 0);
  const rows = targets.map((id) => {
    const outcomes = tools.map(({ name }) => matrix.get(name)?.[TARGET_IDS.indexOf(id)] ?? 'accepted');
    const cells = ['accepted', 'altered', 'rejected'].map((kind) =>
      formatCount(outcomes.filter((one) => one === kind).length).padStart(10),
    );
    return `  ${id.padEnd(17)}${cells.join('')}`;
  });
  const heading = `${plural(tools.length, 'tool')}, about ${formatCount(tokens)} tokens by estimate`;
  return [heading, ...(tools.length > 0 ? [`${' '.repeat(19)}  accepted   altered  rejected`, ...rows] : []), ''].join(
    '\n',
  );
}

export async function check(file: string | undefined, flags: CheckFlags, words: string[]): Promise<ExitCode> {
  const targets = flags.for?.flatMap((list) => list.split(',')).map((id) => oneOf('--for', id.trim(), TARGET_IDS));
  const api =
    flags.export === undefined ? undefined : oneOf('--export', flags.export, Object.keys(API_FORMATS) as ApiFormat[]);
  const silenced = (flags.silence ?? []).map(silenceOf);
  if (file !== undefined && (words.length > 0 || flags.url || flags.server))
    throw new UsageError('Check a file or a server, not both. To compare them, put --against before the file.');
  const before = flags.against === undefined ? undefined : (await fileSubject(flags.against, captureAt)).listed();
  const subject: Gathered = file === undefined ? await liveSubject(flags, words) : await fileSubject(file, captureAt);
  const { catalog, reader, failure } = subject;
  if (reader?.cutOff) warn(`${file} is cut off in its last record, which was not checked.`);
  if (api && failure) throw failure;
  if (api && subject.listing) warn('A list failed, so tools may be missing. Without --export, check says why.');
  if (api) {
    printJson(indent(exportCatalog(api, catalog.tools)));
    return subject.listing ?? EXIT.fine;
  }

  // A server that never listed its tools has not removed them.
  const fired = [
    ...(before && !failure && !subject.listing ? firedOnChange(before, subject.listed()) : []),
    ...subject.fired(),
  ];
  const groups = groupsOf(fired, { targets, silenced: [...silenced, ...(subject.silenced ?? [])] });
  const kept = file ?? flags.record;
  const lines =
    kept === undefined || subject.isImported
      ? undefined
      : reader?.lineNumbersOf(fired.flatMap(({ entry }) => entry ?? []));
  const checked = {
    groups,
    subject: kept ?? catalog.serverName,
    lines,
    failOn: flags.failOn,
    version: VERSION,
    command: 'check',
  } as const;
  const code = printFindings(checked, flags, {
    text: () => `${failure ? '' : `${overviewOf(catalog, fired, targets ?? TARGET_IDS)}\n`}${asText(checked)}`,
    json: () => asJson(checked),
  });
  if (failure) {
    printDiagnosis(failure);
    return EXIT.unreachable;
  }
  return code;
}
