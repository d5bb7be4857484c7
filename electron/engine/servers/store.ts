/** Saved servers, one file each, so that two processes never write over each other's work. */
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import type { ServerSource } from '../../../shared/api.ts';
import { asObject } from '../../../shared/json/value.ts';
import type { Era } from '../../../shared/protocol/revisions.ts';
import type { Silence } from '../../../shared/rules/findings.ts';
import type { ServerSettings } from '../../../shared/servers/settings.ts';
import { dataFolder, filesIn, readJson, writeJson } from '../data-folder.ts';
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

/** Ids sort by age. */
export const newServerId = (): string => `${Date.now().toString(36)}${randomBytes(3).toString('hex')}`;

function readServer(file: string): SavedServer {
  const content = readJson(file);
  const { version } = asObject(content);
  if (typeof version === 'number' && version > FORMAT_VERSION)
    throw new Error(`it is in format ${version}, from a newer Tapline.`);
  return { id: path.basename(file, '.json'), ...checked(fileSchema, content) };
}

/** A file that cannot be read is named and left alone, and the others still load. */
export function loadServers(): { servers: SavedServer[]; problems: string[] } {
  const problems: string[] = [];
  const servers = filesIn(dataFolder('servers'), '.json')
    .toSorted()
    .flatMap((file) => {
      try {
        return [readServer(file)];
      } catch (error) {
        problems.push(`Could not read ${file}: ${reasonOf(error)}`);
        return [];
      }
    });
  return { servers, problems };
}

export function saveServer({ id, ...content }: SavedServer): void {
  writeJson(fileOf(id), { version: FORMAT_VERSION, ...content });
}

export function deleteServer(id: string): void {
  fs.rmSync(fileOf(id), { force: true });
}
