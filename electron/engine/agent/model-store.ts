/** The model's settings, and a key for each origin that was given one. */
import fs from 'node:fs';
import * as z from 'zod/mini';
import { type ModelSettings, MOST_TURNS } from '../../../shared/agent/settings.ts';
import type { ModelState } from '../../../shared/api/agent.ts';
import { dataFolder, readJson, refuseNewer, writeJson } from '../data-folder.ts';
import { reasonOf } from '../failure.ts';
import { isLoopbackHost } from '../http/loopback.ts';
import { checked } from '../servers/settings-schema.ts';
import { type Keychain, seal, unseal } from '../servers/vault.ts';

const FORMAT_VERSION = 1;

export const modelSchema = z.object({
  api: z.enum(['anthropic', 'openai-chat']),
  baseUrl: z.string().check(z.trim()),
  model: z.string().check(z.trim(), z.minLength(1)),
  system: z.string(),
  maxTokens: z.int().check(z.gte(1)),
  maxTurns: z.int().check(z.gte(1), z.lte(MOST_TURNS)),
  seesImages: z.boolean(),
});

const fileSchema = z.object({ settings: modelSchema, sealed: z.optional(z.record(z.string(), z.string())) });

export interface Endpoint extends Pick<ModelSettings, 'api' | 'baseUrl'> {
  /** Empty for an endpoint that needs none. */
  key: string;
}

function checkedUrl(baseUrl: string): URL {
  const url = /^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url) throw new Error('The base URL must be a URL that starts with https:// or http://.');
  if (url.username || url.password || url.search || url.hash)
    throw new Error('The base URL cannot hold a user, a password, a query or a fragment. A key has its own field.');
  return url;
}

export class ModelStore {
  private readonly file = dataFolder('agent.json');
  private readonly keys = new Map<string, string>();
  /** Also holds what this run cannot unseal, which a later one may. */
  private sealed: Record<string, string> = {};
  private saved: ModelSettings | undefined;
  private problem: string | undefined;

  constructor(private readonly keychain: Keychain | undefined) {
    const content = this.read();
    this.saved = content?.settings;
    this.sealed = content?.sealed ?? {};
    for (const sealed of Object.values(this.sealed)) {
      // The origin is sealed with the key, so that editing the file cannot send the key elsewhere.
      const { origin, key } = unseal<{ origin: string; key: string }>(keychain, sealed) ?? {};
      if (origin && key) this.keys.set(origin, key);
    }
  }

  get state(): ModelState {
    // Another Tapline may have saved since, and a form filled from older settings would undo that.
    this.saved = this.read()?.settings ?? this.saved;
    return { settings: this.saved, keyed: [...this.keys.keys()], problem: this.problem };
  }

  get settings(): ModelSettings {
    if (!this.saved) throw new Error('No model is set up. Open the model settings first.');
    return this.saved;
  }

  /** Without a typed key, it has the one kept for its origin. */
  endpoint({ api, baseUrl }: Omit<Endpoint, 'key'>, typed: string | null = null): Endpoint {
    const url = checkedUrl(baseUrl);
    const key = typed?.trim() ?? this.keys.get(url.origin) ?? '';
    if (/[^!-~]/.test(key)) throw new Error('The key has a space or a character that no key has. Paste it again.');
    if (key && url.protocol === 'http:' && !isLoopbackHost(url.host))
      throw new Error(`A key is not sent to ${url.host} over plain http. Use https://, or leave the key empty.`);
    return { api, baseUrl: url.href, key };
  }

  save(settings: ModelSettings, typed: string | null): void {
    const { key } = this.endpoint(settings, typed);
    const { origin } = new URL(settings.baseUrl);
    const latest = this.read();
    const sealed = { ...(latest?.sealed ?? this.sealed) };
    if (typed !== null) delete sealed[origin];
    const sealedKey = key && seal(this.keychain, { origin, key });
    if (sealedKey) sealed[origin] = sealedKey;
    if (!this.problem) writeJson(this.file, { version: FORMAT_VERSION, settings, sealed });
    this.saved = settings;
    this.sealed = sealed;
    if (key) this.keys.set(origin, key);
    else this.keys.delete(origin);
  }

  private read(): z.infer<typeof fileSchema> | undefined {
    this.problem = undefined;
    if (!fs.existsSync(this.file)) return undefined;
    try {
      const content = readJson(this.file);
      refuseNewer(content, FORMAT_VERSION);
      return checked(fileSchema, content);
    } catch (error) {
      this.problem = `Could not read ${this.file}: ${reasonOf(error)}`;
      return undefined;
    }
  }
}
