/** The captures in the data folder, and those opened from elsewhere. */
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { CaptureEntry } from '../../../shared/api.ts';
import { tapLabel } from '../../../shared/api/taps.ts';
import { CAPTURE_EXTENSION, type CaptureHeader } from '../../../shared/capture/record.ts';
import { dataFolder, ensureFolder, filesIn } from '../data-folder.ts';
import { GivenNames, nameAtEnd } from '../documents/names.ts';
import { readHeader, withCapture } from './header.ts';

export function newCapturePath(name: string): string {
  const stem = name.replace(/[^\w-]+/g, '-').slice(0, 60);
  const time = new Date().toISOString().replace(/[-:]|\..*/g, '');
  return path.join(
    ensureFolder(dataFolder('captures')),
    `${stem}-${time}-${randomBytes(2).toString('hex')}${CAPTURE_EXTENSION}`,
  );
}

function describe(file: string, external: boolean, names: GivenNames): CaptureEntry | undefined {
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  if (!stat) return undefined;
  let header: Partial<CaptureHeader> = {};
  let givenName: string | undefined;
  try {
    withCapture(file, (capture) => {
      ({ header } = capture);
      givenName = names.get(file, header.started) ?? nameAtEnd(capture.file);
    });
  } catch {
    // It is listed all the same, and opening it says what is wrong.
  }
  const ownName = header.name && tapLabel(header.name, header.tap?.host);
  const name = givenName ?? (external ? undefined : ownName) ?? path.basename(file, CAPTURE_EXTENSION);
  const started = Date.parse(header.started ?? '') || stat.mtimeMs;
  return { path: file, name, started, bytes: stat.size, server: external ? undefined : header.server, external };
}

export class CaptureLibrary {
  private readonly entries = new Map<string, CaptureEntry>();
  private readonly names = new GivenNames();

  constructor() {
    for (const file of filesIn(dataFolder('captures'), CAPTURE_EXTENSION)) this.update(file);
  }

  /** Newest first. A trimmed capture began when its original did, and follows it. */
  get all(): CaptureEntry[] {
    return [...this.entries.values()].toSorted((a, b) => b.started - a.started || b.bytes - a.bytes);
  }

  get(file: string): CaptureEntry | undefined {
    return this.entries.get(file);
  }

  has(file: string): boolean {
    return this.entries.has(file);
  }

  /** Adds a file, or notes its new size. */
  update(file: string): void {
    const entry = describe(file, path.dirname(file) !== dataFolder('captures'), this.names);
    if (entry) this.entries.set(file, entry);
    else this.entries.delete(file);
  }

  rename(file: string, name: string): void {
    this.names.set(file, readHeader(file).started, name);
    this.update(file);
  }

  /** The file stays where it is. */
  unlist(file: string): void {
    this.entries.delete(file);
  }

  /** For a capture that is gone for good. */
  forgetName(file: string): void {
    if (!this.has(file)) this.names.forget(file);
  }
}
