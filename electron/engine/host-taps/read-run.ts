/** The latest run in a capture, as the comparison needs it. */
import { type CaptureRecord, evidenceOf } from '../../../shared/capture/record.ts';
import { NONE } from '../../../shared/capture/tables.ts';
import { MAX_COMPARED_REQUESTS, type Moment, type Run, type Step } from '../../../shared/compare/run-facts.ts';
import { clip, withoutColours } from '../../../shared/format.ts';
import { asArray, asObject, asString } from '../../../shared/json/value.ts';
import { identityOf } from '../../../shared/protocol/identity.ts';
import type { CaptureReader } from '../capture/reader.ts';
import { requestAt, subjectAt } from '../capture/recorded-calls.ts';
import { endOfCall } from '../view/outcome.ts';

const LAST_STDERR_LINES = 12;

const beginsRun = ({ event, data }: CaptureRecord): boolean =>
  event === 'launch' ||
  (event === 'failure' && asObject(data).stage === 'launch') ||
  (event === 'connect' && asObject(data).transport === undefined);

/** A tap keeps these in the header. Tapline's own launch lists them as evidence. */
function environmentOf({ header: { tap } }: CaptureReader, launch?: CaptureRecord): Pick<Run, 'path' | 'variables'> {
  if (tap) return { path: tap.path, variables: tap.variables?.length ? tap.variables : undefined };
  const fact = (label: string): string | undefined =>
    launch && evidenceOf(launch).find(([name]) => name.startsWith(label))?.[1];
  const folders = fact('PATH')?.split('\n');
  if (!folders) return {};
  const inherited = fact('Inherited variables')?.split(' ') ?? [];
  return {
    path: folders.join(folders.some((folder) => /^[a-z]:\\/i.test(folder)) ? ';' : ':'),
    variables: ['PATH', ...inherited, ...Object.keys(asObject(launch!.data?.env))],
  };
}

export function readRun(reader: CaptureReader): Run {
  const { rows, session } = reader.timeline;
  const recordOf = (row: number): CaptureRecord => reader.load(rows.first.get(row)).record;
  const momentOf = (row: number): Moment => ({ row, text: clip(withoutColours(recordOf(row).raw ?? ''), 500) });
  let first = rows.count - 1;
  while (first > 0 && !(rows.kindOf(first) === 'event' && beginsRun(recordOf(first)))) first--;
  const launch = first >= 0 && beginsRun(recordOf(first)) ? recordOf(first) : undefined;

  const steps: Step[] = [];
  const stderr: number[] = [];
  const found: Pick<Run, 'noise' | 'roots'> = {};
  for (let row = Math.max(0, first); row < rows.count; row++) {
    const kind = rows.kindOf(row);
    if (kind === 'noise' && rows.sideOf(row) === 'server') found.noise ??= momentOf(row);
    if (kind === 'stderr' && rows.parent.get(row) === NONE && stderr.push(row) > LAST_STDERR_LINES) stderr.shift();
    if (kind !== 'request') continue;
    const method = rows.methodOf(row);
    if (method === 'roots/list')
      found.roots ??= endOfCall(reader, row)
        ?.get('result')
        ?.get('roots')
        ?.items.flatMap((root) => root.get('uri')?.string ?? []);
    if (rows.sideOf(row) !== 'client' || rows.parent.get(row) !== NONE || steps.length > MAX_COMPARED_REQUESTS)
      continue;
    steps.push({
      row,
      method,
      subject: subjectAt(rows, row),
      status: rows.statusOf(row),
      request: () => requestAt(reader, row),
      reply: () => endOfCall(reader, row),
    });
  }

  // A handshake that failed still says who asked, and for what.
  const opening =
    steps.find(({ row }) => row === session.handshakeRow) ??
    steps.find(({ method }) => method === 'initialize') ??
    steps[0];
  const request = opening?.request();
  const identity = request ? identityOf(request, opening!.reply() ?? request) : {};
  const { target, name, tap } = reader.header;
  const { file, args, cwd } = asObject(launch?.data);
  const launched = target?.transport === 'stdio' && {
    ...target,
    args: args ? asArray(args).map(String) : target.args,
    cwd: asString(cwd) ?? target.cwd,
  };
  return {
    name,
    host: tap?.host,
    target: launched || target,
    program: asString(file),
    launchRow: launch && first,
    ...environmentOf(reader, launch),
    opening,
    identity,
    askedVersion: request?.get('params')?.get('protocolVersion')?.string ?? identity.protocolVersion,
    steps,
    failure: session.failureRow === undefined ? undefined : momentOf(session.failureRow),
    stderr: stderr.map((row) => momentOf(row).text),
    ...found,
  };
}
