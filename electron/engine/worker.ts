/** The engine's second thread. It does what can take longer than a screen frame: indexing, search and large frames. */
import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { RunPlace } from '../../shared/api/calls.ts';
import type { Work } from '../../shared/api/work.ts';
import type { CaptureQueries } from '../../shared/capture/view.ts';
import { type Difference, jsonDiff } from '../../shared/compare/json-diff.ts';
import type { Silence } from '../../shared/rules/findings.ts';
import type { Verdict } from '../../shared/schema/validate.ts';
import { Masker, type Secrets } from '../../shared/secrets/masker.ts';
import { digest, pack, type PackedDigest, verbatimRecord, type WireLine } from './capture/digest.ts';
import { keepDigested } from './capture/just-digested.ts';
import { CheckViews } from './check/check-views.ts';
import { validate } from './check/validate.ts';
import { type DocumentJobs, documentJobs } from './documents/jobs.ts';
import { type HostTapJobs, hostTapJobs } from './host-taps/jobs.ts';
import { type ProbeJobs, probeJobs } from './probe/jobs.ts';
import { type ReplayJobs, replayJobs } from './replay/jobs.ts';
import { type TransferJobs, transferJobs } from './transfer/jobs.ts';
import { OpenViews } from './view/open-views.ts';
import { watchWork } from './work/progress.ts';

export interface WorkerMethods extends HostTapJobs, TransferJobs, DocumentJobs, ReplayJobs, ProbeJobs {
  query(path: string, name: keyof CaptureQueries, args: unknown[], silenced: Silence[]): unknown;
  check: CheckViews['summary'];
  checkTool: CheckViews['tool'];
  finishCheck: CheckViews['finish'];
  exportTools: CheckViews['export'];
  refresh(path: string): void;
  close(path: string): void;
  validate(schema: string, json: string): Verdict;
  compareRuns(before: RunPlace, after: RunPlace): Difference[];
  protocolSchemas(): Promise<Record<string, string>>;
  digest(line: WireLine, secrets: Secrets): PackedDigest;
}

export interface WorkerEvents {
  changed(path: string): void;
  /** All the long work that is under way. Only the window begins any. */
  working?(work: Work[]): void;
}

const views = new OpenViews((path) => void engine.changed(path));

watchWork((work) => void engine.working(work));

const checks = new CheckViews(views);

/** A digest's bytes move to the other thread instead of being copied. */
function movable(answer: Partial<PackedDigest> | undefined): ArrayBuffer[] {
  return answer?.records
    ? [answer.records, ...answer.pieces!.map((piece) => piece.bytes)].map((bytes) => bytes.buffer as ArrayBuffer)
    : [];
}

const engine = createBirpc<Required<WorkerEvents>, WorkerMethods>(
  {
    query: (...args) => views.query(...args),
    check: (request) => checks.summary(request),
    checkTool: (...args) => checks.tool(...args),
    finishCheck: (path) => checks.finish(path),
    exportTools: (...args) => checks.export(...args),
    refresh: (path) => views.refresh(path),
    close: (path) => views.close(path),
    ...hostTapJobs(views),
    ...transferJobs(),
    ...documentJobs(views),
    ...replayJobs(views),
    ...probeJobs(),
    validate,
    compareRuns(before, after) {
      const [a, b] = [before, after].map(({ capture, t }) => views.whole(capture).resultAt(t));
      return jsonDiff(a, b).filter(({ pointer }) => !pointer.startsWith('/_meta'));
    },
    protocolSchemas: async () => (await import('./protocol-schemas.ts')).protocolSchemas(),
    digest(line, secrets) {
      const digested = digest(line, new Masker(secrets));
      const packed = pack(digested);
      const [piece] = digested.pieces;
      if (digested.verbatim) keepDigested(packed.records, verbatimRecord(line, piece!.text), piece!.frame!);
      return packed;
    },
  },
  {
    post: (message) => parentPort!.postMessage(message, movable(message.r)),
    on: (listener) => parentPort!.on('message', listener),
    eventNames: ['changed', 'working'],
  },
);
