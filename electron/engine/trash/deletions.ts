/** Deletes servers and captures by way of the trash, and keeps their lists true. */
import fs from 'node:fs';
import path from 'node:path';
import { type Selection, TRASH_DAYS, type TrashEntry } from '../../../shared/api.ts';
import { CAPTURE_EXTENSION } from '../../../shared/capture/record.ts';
import { oneLine, plural } from '../../../shared/format.ts';
import type { CaptureLibrary } from '../capture/library.ts';
import { dataFolder } from '../data-folder.ts';
import { reasonOf } from '../failure.ts';
import { filesOfServer, type ServerList } from '../servers/server-list.ts';
import { Turns } from '../waiting.ts';
import { Trash } from './trash.ts';

export interface DeletionHost {
  library: CaptureLibrary;
  servers: ServerList;
  isRecording(capture: string): boolean;
  /** Windows does not move or delete a file that is open. */
  release(capture: string): Promise<void>;
  changed(): void;
}

const KEPT_MS = TRASH_DAYS * 86_400_000;

const serverIdOf = (file: string): string | undefined =>
  path.dirname(file) === dataFolder('servers') ? path.basename(file, '.json') : undefined;

export class Deletions {
  private readonly trash = new Trash();
  private readonly turns = new Turns();

  constructor(private readonly host: DeletionHost) {
    const expired = this.entries.filter(({ at }) => at < Date.now() - KEPT_MS).map(({ id }) => id);
    // What cannot be erased stays listed, and emptying the trash says why.
    if (expired.length > 0) this.empty(expired).catch(() => {});
  }

  get entries(): TrashEntry[] {
    return this.trash.entries;
  }

  deleteCaptures(given: string[]): Promise<TrashEntry | null> {
    const { library } = this.host;
    return this.inTurn(async () => {
      const files = await this.releaseOwn(given);
      if (files.length === 0) return null;
      const label = files.length > 1 ? plural(files.length, 'capture') : `the capture ${this.nameOf(files[0]!)}`;
      try {
        return await this.trash.put(label, files);
      } catch (error) {
        const advice = 'Clean up can delete captures without it.';
        throw new Error(`Could not move ${label} to the trash: ${reasonOf(error)}. ${advice}`, { cause: error });
      } finally {
        for (const file of files) library.update(file);
      }
    });
  }

  eraseCaptures(given: string[]): Promise<number> {
    return this.inTurn(async () => {
      const files = await this.releaseOwn(given);
      const bytes = files.reduce((sum, file) => sum + this.host.library.get(file)!.bytes, 0);
      for (const file of files) {
        await fs.promises.rm(file, { force: true });
        this.host.library.unlist(file);
      }
      for (const file of files) this.host.library.forgetName(file);
      return bytes;
    });
  }

  /** It must be stopped. Saved calls that live in the user's own folder stay there. */
  removeServer(id: string): Promise<TrashEntry> {
    const { servers } = this.host;
    return this.inTurn(async () => {
      const { name, drafts, log } = servers.get(id);
      await Promise.all([drafts.save(), log.history.save()]);
      const files = filesOfServer(id);
      try {
        return await this.trash.put(`the server ${oneLine(name, 80)}`, files);
      } finally {
        if (!fs.existsSync(files[0]!)) servers.unlist(id);
      }
    });
  }

  restore(id: string): Promise<Selection> {
    return this.inTurn(async () => {
      let restored: Selection = { kind: 'welcome' };
      await this.trash.restore(id, (file) => {
        const server = serverIdOf(file);
        if (server) {
          this.host.servers.relist(server);
          restored = { kind: 'server', id: server };
        } else if (file.endsWith(CAPTURE_EXTENSION)) {
          this.host.library.update(file);
          restored = { kind: 'capture', path: file };
        }
      });
      return restored;
    });
  }

  empty(ids: string[]): Promise<void> {
    return this.inTurn(async () => {
      for (const id of ids)
        for (const file of await this.trash.erase(id)) {
          const server = serverIdOf(file);
          if (server) this.host.servers.forget(server);
          else this.host.library.forgetName(file);
        }
    });
  }

  private nameOf(file: string): string {
    return oneLine(this.host.library.get(file)?.name ?? path.basename(file), 80);
  }

  /** Gives those that may be deleted. A file from elsewhere only leaves the list. */
  private async releaseOwn(given: string[]): Promise<string[]> {
    const { library, isRecording, release } = this.host;
    const files = given.filter((file) => library.has(file) && !isRecording(file));
    await Promise.all(files.map(release));
    for (const file of files) if (library.get(file)?.external) library.unlist(file);
    return files.filter((file) => library.has(file));
  }

  private inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    return this.turns.take(() => step().finally(this.host.changed));
  }
}
