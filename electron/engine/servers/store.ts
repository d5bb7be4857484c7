/** Saved servers, one file each. */
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { ServerSource } from '../../../shared/api.ts';
import type { Era } from '../../../shared/protocol/revisions.ts';
import type { Silence } from '../../../shared/rules/findings.ts';
import type { ServerSettings } from '../../../shared/servers/settings.ts';
import { dataFolder, filesIn, readJson, refuseNewer, updateJson } from '../data-folder.ts';
import { reasonOf } from '../failure.ts';
import { checked, settingsSchema } from './settings-schema.ts';

const FORMAT_VERSION = 1;

export interface SavedServer {
  id: string;
  /** With placeholders where the secrets are. */
  settings: ServerSettings;
  /** The secrets, encrypted with a key from the system's keychain. */
  sealed?: string;
  /** Its OAuth client and tokens, encrypted in the same way. */
  sealedLogin?: string;
  /** The digest of the target that the user approved. */
  approved?: string;
  source?: ServerSource;
  watch?: string[];
  callsFile?: string;
  /** The keys of saved calls that may be run again automatically. */
  allowedCalls?: string[];
  silenced?: Silence[];
  era?: Era;
  /** The bundled demo, whose command depends on where Tapline is installed. */
  demo?: boolean;
}

const fileSchema = z.object({
  settings: settingsSchema,
  sealed: z.optional(z.string()),
  approved: z.optional(z.string()),
  source: z.optional(z.object({ host: z.string(), name: z.string(), file: z.optional(z.string()) })),
  watch: z.optional(z.array(z.string())),
  callsFile: z.optional(z.string()),
  allowedCalls: z.optional(z.array(z.string())),
  silenced: z.optional(z.array(z.object({ rule: z.string(), tool: z.optional(z.string()) }))),
  sealedLogin: z.optional(z.string()),
  era: z.optional(z.enum(['legacy', 'modern'])),
  demo: z.optional(z.boolean()),
});

const fileOf = (id: string): string => dataFolder('servers', `${id}.json`);

/** By file, each server as this process last had it. What differs from that is its own change. */
const known = new Map<string, SavedServer>();

/** Drops what is undefined, so that settings compare equal to their saved form. */
export const asSaved = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

/** Ids sort by age. */
export const newServerId = (): string => `${Date.now().toString(36)}${randomBytes(3).toString('hex')}`;

function readServer(file: string): SavedServer {
  const content = readJson(file);
  refuseNewer(content, FORMAT_VERSION);
  return { id: path.basename(file, '.json'), ...checked(fileSchema, content) };
}

/** A file that cannot be read is named and left alone, and the others still load. */
export function loadServers(): { servers: SavedServer[]; problems: string[] } {
  const problems: string[] = [];
  const servers = filesIn(dataFolder('servers'), '.json')
    .toSorted()
    .flatMap((file) => {
      try {
        const server = readServer(file);
        known.set(file, structuredClone(server));
        return [server];
      } catch (error) {
        problems.push(`Could not read ${file}: ${reasonOf(error)}`);
        return [];
      }
    });
  return { servers, problems };
}

function changesOf<T extends object>(before: T, after: T): Partial<T> {
  const keys = Object.keys({ ...before, ...after }) as (keyof T)[];
  const changed = keys.filter((key) => !isDeepStrictEqual(before[key], after[key]));
  return Object.fromEntries(changed.map((key) => [key, after[key]])) as Partial<T>;
}

/** These hold for one target only: a token for the old address must never be kept with a new one. */
const boundToTarget = ({ sealed, sealedLogin, approved, allowedCalls, era, demo }: SavedServer): object => ({
  sealed,
  sealedLogin,
  approved,
  allowedCalls,
  era,
  demo,
});

function merged(before: SavedServer, own: SavedServer, stored: SavedServer): SavedServer {
  const retargeted = [own, stored].find(({ settings }) => !isDeepStrictEqual(settings.target, before.settings.target));
  return {
    ...stored,
    ...changesOf(before, own),
    ...(retargeted && boundToTarget(retargeted)),
    settings: { ...stored.settings, ...changesOf(before.settings, own.settings) },
  };
}

/** Writes what this process changed, and keeps what another did meanwhile. */
export function saveServer(server: SavedServer): void {
  const file = fileOf(server.id);
  const before = known.get(file);
  const own = asSaved(server);
  updateJson(file, () => ({
    version: FORMAT_VERSION,
    ...(before && fs.existsSync(file) ? merged(before, own, readServer(file)) : own),
    id: undefined,
  }));
  known.set(file, own);
}
