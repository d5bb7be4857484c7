/** The saved servers, each under a name of its own. */
import { isDeepStrictEqual } from 'node:util';
import { concealTarget } from '../../../shared/secrets/conceal.ts';
import type { Secrets } from '../../../shared/secrets/masker.ts';
import type { ServerSettings } from '../../../shared/servers/settings.ts';
import { dataFolder } from '../data-folder.ts';
import { demoTarget } from './demo-target.ts';
import { ManagedServer, type ServerHost } from './managed-server.ts';
import { asSaved, loadServers, newServerId, type SavedServer } from './store.ts';

/** All that the data folder holds of a server. Its settings come first, since they are what lists it. */
export const filesOfServer = (id: string): string[] =>
  ['servers', 'drafts', 'history', 'calls'].map((folder) => dataFolder(folder, `${id}.json`));

export class ServerList {
  private readonly byId = new Map<string, ManagedServer>();
  /** Kept for an undo, since without a keychain their secrets are nowhere else. */
  private readonly removed = new Map<string, ManagedServer>();

  constructor(private readonly host: ServerHost) {
    const { servers, problems } = loadServers();
    problems.forEach(host.storageProblem);
    for (const saved of servers) this.byId.set(saved.id, this.manage(saved));
  }

  get all(): ManagedServer[] {
    return [...this.byId.keys()].toSorted().map((id) => this.get(id));
  }

  get(id: string): ManagedServer {
    const server = this.byId.get(id);
    if (!server) throw new Error('That server is no longer saved.');
    return server;
  }

  /** Adds a server, or updates the one that it repeats: by its place in the same file, or else by its target. */
  put(given: ServerSettings, secrets: Secrets = {}, marks: Pick<SavedServer, 'demo' | 'source'> = {}): ManagedServer {
    const settings = asSaved(given);
    const { target } = concealTarget(settings.target);
    const savedOf = (server: ManagedServer): SavedServer => server.record.saved;
    const same =
      this.all.find((server) => marks.source?.file && isDeepStrictEqual(savedOf(server).source, marks.source)) ??
      this.all.find(
        (server) =>
          isDeepStrictEqual(asSaved(savedOf(server).settings.target), target) &&
          (!marks.source || savedOf(server).settings.name === settings.name),
      );
    if (same) {
      const before = savedOf(same).settings;
      same.record.configure(
        { ...settings, name: before.name, client: { ...before.client, ...settings.client } },
        secrets,
      );
      return same;
    }
    const named = { ...settings, name: this.freeName(settings.name) };
    const server = new ManagedServer({ id: newServerId(), settings: named, ...marks }, this.host);
    server.record.configure(named, secrets);
    this.byId.set(savedOf(server).id, server);
    return server;
  }

  /** For a server whose files have gone to the trash. */
  unlist(id: string): void {
    this.get(id).log.stopWatching();
    this.removed.set(id, this.get(id));
    this.byId.delete(id);
  }

  /** For a server whose files are back. Another may have taken its name. */
  relist(id: string): void {
    const saved = loadServers().servers.find((one) => one.id === id);
    if (!saved) throw new Error(`${filesOfServer(id)[0]} is back, but cannot be read.`);
    const server = this.removed.get(id) ?? this.manage(saved);
    const name = this.freeName(server.name);
    this.byId.set(id, server);
    this.forget(id);
    if (name !== server.name) server.record.remember({ settings: { ...saved.settings, name } });
  }

  forget(id: string): void {
    this.removed.delete(id);
  }

  freeName(wanted: string, own?: ManagedServer): string {
    const taken = new Set(this.all.filter((server) => server !== own).map(({ name }) => name));
    let name = wanted;
    for (let n = 2; taken.has(name); n++) name = `${wanted}-${n}`;
    return name;
  }

  private manage(saved: SavedServer): ManagedServer {
    if (saved.demo) saved.settings.target = demoTarget();
    return new ManagedServer(saved, this.host);
  }
}
