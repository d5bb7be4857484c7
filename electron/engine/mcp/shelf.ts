/** The captures that an agent may read. A name is only ever looked up among them, and never made into a path. */
import fs from 'node:fs';
import path from 'node:path';
import { CAPTURE_EXTENSION, type CaptureHeader } from '../../../shared/capture/record.ts';
import { clip } from '../../../shared/format.ts';
import { sortedKeys } from '../../../shared/json/value.ts';
import { readHeader } from '../capture/header.ts';
import { dataFolder, filesIn } from '../data-folder.ts';
import { UsageError } from '../failure.ts';
import type { SharedPath } from './front.ts';
import type { Reach } from './reach.ts';
import type { ReachedServer } from './reached-server.ts';
import { captureName } from './run.ts';

interface Candidate {
  name: string;
  file: string;
  isShared: boolean;
}

export interface Shelved extends Candidate {
  bytes: number;
  /** Absent when a shared file is no capture. Reading it says why. */
  header?: CaptureHeader;
  server?: ReachedServer;
}

function sharedIn({ name, path: place }: SharedPath): Candidate[] {
  // A link may have taken its place since the user named it.
  if (!fs.existsSync(place) || fs.realpathSync(place) !== place) return [];
  if (!fs.statSync(place).isDirectory()) return [{ name, file: place, isShared: true }];
  return filesIn(place, CAPTURE_EXTENSION).map((file) => ({
    name: path.join(name, path.basename(file)),
    file,
    isShared: true,
  }));
}

function headerOf(file: string): CaptureHeader | undefined {
  try {
    return readHeader(file);
  } catch {
    return undefined;
  }
}

/** A server that is not saved is known by all that it is launched with. */
function isOf({ resolved: { savedId }, target }: ReachedServer, header: CaptureHeader): boolean {
  return savedId === undefined
    ? JSON.stringify(header.target, sortedKeys) === JSON.stringify(target, sortedKeys)
    : header.server === savedId;
}

function admitted(candidate: Candidate, servers: ReachedServer[]): Shelved[] {
  const stat = fs.lstatSync(candidate.file, { throwIfNoEntry: false });
  if (!stat?.isFile()) return [];
  const header = headerOf(candidate.file);
  const server = header && servers.find((one) => isOf(one, header));
  return server || candidate.isShared ? [{ ...candidate, bytes: stat.size, header, server }] : [];
}

export class Shelf {
  constructor(
    private readonly reach: Reach,
    private readonly shared: SharedPath[],
  ) {}

  /** Newest first. */
  get all(): Shelved[] {
    const servers = this.reach.all;
    const startOf = ({ header }: Shelved): number => Date.parse(header?.started ?? '') || 0;
    return this.candidates.flatMap((one) => admitted(one, servers)).toSorted((a, b) => startOf(b) - startOf(a));
  }

  get(name: string): Shelved {
    const servers = this.reach.all;
    const [found] = this.candidates.flatMap((one) => (one.name === name ? admitted(one, servers) : []));
    if (found) return found;
    throw new UsageError(
      `No capture in reach is named ${JSON.stringify(clip(name, 200))}. Pass a name that list_captures gives. Only the user can share another file, with --captures in the arguments of \`tapline mcp\`.`,
    );
  }

  private get candidates(): Candidate[] {
    const own = filesIn(dataFolder('captures'), CAPTURE_EXTENSION);
    return [
      ...own.map((file) => ({ name: captureName(file), file, isShared: false })),
      ...this.shared.flatMap(sharedIn),
    ];
  }
}
