/** What the user has typed into a server's forms, by tool. */
import fs from 'node:fs';
import { asObject } from '../../../shared/json/value.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import { dataFolder, readJson, writeJson } from '../data-folder.ts';

const FORMAT_VERSION = 1;
const SAVE_DELAY_MS = 300;

export class Drafts {
  private readonly file: string;
  private loaded: Map<string, unknown> | undefined;
  private pendingSave: NodeJS.Timeout | undefined;

  constructor(
    serverId: string,
    private readonly onProblem: (error: unknown) => void,
  ) {
    this.file = dataFolder('drafts', `${serverId}.json`);
  }

  all(): Record<string, string> {
    return Object.fromEntries(Array.from(this.byTool(), ([tool, draft]) => [tool, JSON.stringify(draft)]));
  }

  set(tool: string, draft: string, masker: Masker): void {
    this.byTool().set(tool, JSON.parse(masker.json(draft)));
    this.pendingSave ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  save(): void {
    if (!this.pendingSave) return;
    clearTimeout(this.pendingSave);
    this.pendingSave = undefined;
    try {
      writeJson(this.file, { version: FORMAT_VERSION, drafts: Object.fromEntries(this.byTool()) });
    } catch (error) {
      this.onProblem(error);
    }
  }

  delete(): void {
    clearTimeout(this.pendingSave);
    fs.rmSync(this.file, { force: true });
  }

  private byTool(): Map<string, unknown> {
    try {
      this.loaded ??= new Map(
        fs.existsSync(this.file) ? Object.entries(asObject(asObject(readJson(this.file)).drafts)) : [],
      );
    } catch (error) {
      // Moved aside, or the next keystroke would write over it.
      fs.renameSync(this.file, `${this.file}.damaged`);
      this.onProblem(error);
      this.loaded = new Map();
    }
    return this.loaded;
  }
}
