/** The captures that are open, each indexed and searched in slices between the questions about it. */
import fs from 'node:fs';
import type { CaptureQueries } from '../../../shared/capture/view.ts';
import type { Silence } from '../../../shared/rules/findings.ts';
import { CaptureReader } from '../capture/reader.ts';
import { CaptureView } from './capture-view.ts';
import { SLICE_MS } from './time-slices.ts';

/** A single reply shows at once. A flood is shown a few times a second, which leaves the time for reading it. */
const CALM_PAUSE_MS = 4;
const BUSY_PAUSE_MS = 120;
const BUSY_ENTRIES = 200;
/** A flood that pauses this long has probably ended. */
const SETTLED_MS = 20;
const CHECK_PAUSE_MS = 250;
const MAX_VIEWS = 32;
const MAX_IDLE_ENTRIES = 1_000_000;

interface Open {
  view: CaptureView;
  working: boolean;
  announcedEntries: number;
  announcedAt: number;
  announcement?: NodeJS.Timeout;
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
    clearTimeout(open?.announcement);
    clearTimeout(open?.checking);
    open?.view.reader.file.close();
    this.open.delete(path);
  }

  private load(path: string): Open {
    const open: Open = {
      view: new CaptureView(new CaptureReader(path)),
      working: false,
      announcedEntries: 0,
      announcedAt: 0,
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
    const pause = hasMore || count - open.announcedEntries > BUSY_ENTRIES ? BUSY_PAUSE_MS : CALM_PAUSE_MS;
    const announce = (): void => {
      open.announcedEntries = count;
      open.announcedAt = performance.now();
      this.changed(path);
    };
    clearTimeout(open.announcement);
    const wait = open.announcedAt + pause - performance.now();
    if (wait > 0) open.announcement = setTimeout(announce, hasMore ? wait : Math.min(wait, SETTLED_MS));
    else announce();
  }
}
