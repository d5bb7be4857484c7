/** Keeps the index of the captures last read, so that the next page costs only itself. */
import fs from 'node:fs';
import { parseFilter } from '../../../shared/capture/filter.ts';
import type { Fired } from '../../../shared/rules/findings.ts';
import { readHeader } from '../capture/header.ts';
import { CaptureReader } from '../capture/reader.ts';
import { Checker } from '../check/checker.ts';
import { RowFilter } from '../view/row-filter.ts';
import { inSlices } from '../work/slices.ts';

const KEPT = 3;

/** In slices, so that servers are still heard and the host can cancel. */
async function repeat(signal: AbortSignal, step: () => boolean): Promise<void> {
  await inSlices(() => !signal.aborted && step());
  signal.throwIfAborted();
}

export class OpenCapture {
  readonly reader: CaptureReader;
  users = 0;
  private checker: Checker | undefined;
  private last: { query: string; filter: RowFilter } | undefined;

  constructor(readonly file: string) {
    this.reader = new CaptureReader(file);
  }

  /** False once another file has taken its place. */
  get isCurrent(): boolean {
    const { ino, size } = fs.statSync(this.file);
    const { file, offset, header } = this.reader;
    return ino === file.stat().ino && size >= offset && readHeader(this.file).started === header.started;
  }

  /** Only as far as the file goes now: a flood may never let up. */
  catchUp(signal: AbortSignal): Promise<void> {
    const { reader } = this;
    const { size } = reader.file.stat();
    return repeat(signal, () => reader.offset < size && reader.advance());
  }

  async matching(query: string, signal: AbortSignal): Promise<RowFilter> {
    if (this.last?.query !== query)
      this.last = { query, filter: new RowFilter(this.reader, parseFilter(query), this.last?.filter) };
    const { filter } = this.last;
    await repeat(signal, () => filter.advance());
    return filter;
  }

  async fired(signal: AbortSignal): Promise<Fired[]> {
    const checker = (this.checker ??= new Checker(this.reader, 'whole'));
    await repeat(signal, () => checker.advance());
    return checker.fired;
  }
}

export class OpenCaptures {
  /** Latest first. */
  private open: OpenCapture[] = [];

  async read<Result>(
    file: string,
    signal: AbortSignal,
    work: (capture: OpenCapture) => Result | Promise<Result>,
  ): Promise<Result> {
    const capture = this.open.find((one) => one.file === file && one.isCurrent) ?? new OpenCapture(file);
    this.open = [capture, ...this.open.filter((one) => one !== capture)];
    capture.users++;
    try {
      await capture.catchUp(signal);
      return await work(capture);
    } finally {
      capture.users--;
      const idle = this.open.slice(KEPT).filter(({ users }) => users === 0);
      for (const { reader } of idle) reader.file.close();
      this.open = this.open.filter((one) => !idle.includes(one));
    }
  }
}
