/** The servers that an agent may use: those that the user named, or else the saved ones that the user has approved. */
import { isDeepStrictEqual } from 'node:util';
import { clip } from '../../../shared/format.ts';
import type { ResolvedTarget } from '../arguments.ts';
import { UsageError } from '../failure.ts';
import { demoTarget } from '../servers/demo-target.ts';
import { ServerRecord } from '../servers/server-record.ts';
import { loadServers } from '../servers/store.ts';
import type { Front } from './front.ts';
import { ReachedServer } from './reached-server.ts';

const READ_ONLY = { storageProblem: (): void => {}, changed: (): void => {} };

function approvedServers(): ResolvedTarget[] {
  return loadServers()
    .servers.filter((saved) => new ServerRecord(saved, READ_ONLY).isApproved)
    .map(({ id, settings, demo, silenced, era }) => ({
      settings: demo ? Object.assign(settings, { target: demoTarget() }) : settings,
      savedId: id,
      silenced,
      knownEra: era,
    }));
}

export class Reach {
  private servers: ReachedServer[] = [];
  private readonly leaving = new Set<Promise<void>>();
  private isClosed = false;

  constructor(private readonly front: Front) {}

  /** As they are now. One that has changed, or lost its approval, is stopped. */
  get all(): ReachedServer[] {
    if (this.isClosed) throw new UsageError('Tapline is quitting.');
    const before = this.servers;
    this.servers = (this.front.named ?? approvedServers()).map((resolved) => {
      const same = before.find(
        ({ resolved: { savedId, settings } }) =>
          savedId === resolved.savedId && isDeepStrictEqual(settings, resolved.settings),
      );
      return same ? Object.assign(same, { resolved }) : new ReachedServer(resolved, this.front);
    });
    for (const server of before.filter((one) => !this.servers.includes(one))) {
      const closed = server.close('Its saved settings changed.').finally(() => this.leaving.delete(closed));
      this.leaving.add(closed);
    }
    return this.servers;
  }

  get howToWiden(): string {
    return this.front.named
      ? 'Only the user can add one, in the arguments of `tapline mcp`.'
      : "A saved server is in reach only while the user has approved it as it now is. Ask them to add or approve it in Tapline's window, or to name it in the arguments of `tapline mcp`.";
  }

  /** A lone server needs no name. */
  get(name: string | undefined): ReachedServer {
    const { all } = this;
    if (!name && all.length === 1) return all[0]!;
    const server = name && all.find((one) => one.name === name);
    if (server) return server;
    const names = clip(all.map((one) => one.name).join(', '), 1000);
    if (!name && names) throw new UsageError(`Pass server, as one of: ${names}.`);
    const refusal = name ? `${JSON.stringify(clip(name, 100))} is not in reach. ` : '';
    throw new UsageError(`${refusal}Servers in reach: ${names || 'none'}. ${this.howToWiden}`);
  }

  async close(reason: string): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.leaving, ...this.servers.map((server) => server.close(reason))]);
  }
}
