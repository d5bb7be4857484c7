/** The captures that are open, each indexed and searched in slices between the questions about it. */
import fs from 'node:fs';
import type { CaptureQueries } from '../../../shared/capture/view.ts';
import type { Silence } from '../../../shared/rules/findings.ts';
import { CaptureReader } from '../capture/reader.ts';
import { collectIfWorthwhile } from '../garbage.ts';
import { SLICE_MS } from '../work/slices.ts';
import { CaptureView } from './capture-view.ts';
import { Pacer } from './pacer.ts';

const FLOOD_ENTRIES = 200;
const QUIET_MS = 1000;
/** A result that is not scrolled for this long is read again when it is. */
const SHOWN_KEPT_MS = 60_000;
const CHECK_PAUSE_MS = 250;
const MAX_VIEWS = 32;
const MAX_IDLE_ENTRIES = 1_000_000;

interface Open {
  view: CaptureView;
  working: boolean;
  toldEntries: number;
  pacer: Pacer;
  cleaning?: NodeJS.Timeout;
  checking?: NodeJS.Timeout;
}

export class OpenViews {
  /** Least recently asked about first. */
  private readonly open = new Map<string, Open>();

  constructor(private readonly changed: (path: string) => void) {}

  query(path: string, name: keyof CaptureQueries, args: unknown[], silenced: Silence[]): unknown {
    const open = this.open.get(path) ?? this.load(path);
    this.open.delete(path);
    this.open.set(path, open);
    open.view.silenced = silenced;
    const answer = (open.view[name] as (...args: unknown[]) => unknown)(...args);
    if (open.view.isSearching) this.schedule(path, open);
    this.cleanAfter(QUIET_MS, open);
    return answer;
  }

  get(path: string): CaptureView {
    return (this.open.get(path) ?? this.load(path)).view;
  }

  /** A view with all of its file indexed. */
  whole(path: string): CaptureView {
    const view = this.get(path);
    while (view.reader.advance());
    return view;
  }

  /** The file has grown, or may have been replaced. */
  refresh(path: string): void {
    const open = this.open.get(path);
    if (!open) return;
    const { file, offset } = open.view.reader;
    const now = fs.statSync(path, { throwIfNoEntry: false });
    if (now?.ino === file.stat().ino && now.size >= offset) return this.schedule(path, open);
    this.close(path);
    this.changed(path);
  }

  close(path: string): void {
    const open = this.open.get(path);
    open?.pacer.stop();
    clearTimeout(open?.cleaning);
    clearTimeout(open?.checking);
    open?.view.reader.file.close();
    this.open.delete(path);
  }

  private load(path: string): Open {
    const open: Open = {
      view: new CaptureView(new CaptureReader(path)),
      working: false,
      toldEntries: 0,
      pacer: new Pacer(() => {
        open.toldEntries = open.view.reader.timeline.entries.count;
        this.changed(path);
      }),
    };
    let idleEntries = 0;
    for (const [index, [other, { view }]] of [...this.open].toReversed().entries()) {
      idleEntries += view.reader.timeline.entries.count;
      if (index >= MAX_VIEWS || idleEntries > MAX_IDLE_ENTRIES) this.close(other);
    }
    this.open.set(path, open);
    this.work(path, open);
    return open;
  }

  private schedule(path: string, open: Open): void {
    if (open.working) return;
    open.working = true;
    setImmediate(() => this.work(path, open));
  }

  /** The rules wait for the index, so that they never delay a result. */
  private checkAfter(ms: number, path: string, open: Open): void {
    open.checking = setTimeout(() => {
      open.checking = undefined;
      if (open.working) return;
      const { view } = open;
      const deadline = performance.now() + SLICE_MS;
      while (view.checker.advance() && performance.now() < deadline);
      if (view.checker.behind > 0) this.checkAfter(0, path, open);
      else if (view.markChecked()) this.changed(path);
      this.cleanAfter(QUIET_MS, open);
    }, ms);
  }

  private cleanAfter(ms: number, open: Open): void {
    clearTimeout(open.cleaning);
    open.cleaning = setTimeout(() => {
      const { reader, shown } = open.view;
      collectIfWorthwhile(reader.release(ms === QUIET_MS ? shown : undefined));
      if (ms === QUIET_MS && shown !== undefined) this.cleanAfter(SHOWN_KEPT_MS, open);
    }, ms);
  }

  private work(path: string, open: Open): void {
    if (this.open.get(path) !== open) return;
    open.working = false;
    const deadline = performance.now() + SLICE_MS;
    let hasMore: boolean;
    do hasMore = open.view.advance();
    while (hasMore && performance.now() < deadline);
    if (hasMore) this.schedule(path, open);
    if (!open.checking) this.checkAfter(CHECK_PAUSE_MS, path, open);

    const { count } = open.view.reader.timeline.entries;
    const amount = count - open.toldEntries > FLOOD_ENTRIES ? 'flood' : 'little';
    open.pacer.changed(hasMore ? 'more' : amount);
  }
}
