/** Settings for a server that was tapped. A tap records no variable's value, so those come from where the server is set up. */
import type { ServerSource } from '../../../shared/api.ts';
import { isSameServer, type Run } from '../../../shared/compare/run-facts.ts';
import { INCIDENTAL } from '../../../shared/compare/run-launch.ts';
import { settingsAsHost } from '../../../shared/compare/run-settings.ts';
import { isSecretName } from '../../../shared/secrets/conceal.ts';
import type { Secrets } from '../../../shared/secrets/masker.ts';
import {
  DEFAULT_TIMEOUT_SECONDS,
  type ServerSettings,
  type StdioTarget,
  suggestName,
} from '../../../shared/servers/settings.ts';
import { planLaunch } from '../process/launch-plan.ts';
import { loadConfig } from '../servers/configs.ts';
import { knownConfigs } from './config-taps.ts';

export interface KnownServer {
  /** The saved server that has the values of its secrets. */
  id?: string;
  settings: ServerSettings;
  secrets: Secrets;
  source?: ServerSource;
}

export type TappedServer = Record<'host' | 'own', KnownServer>;

function serversIn(file: string, folder: string): KnownServer[] {
  try {
    const { host, entries } = loadConfig({ file }, folder);
    return entries.flatMap((entry) =>
      entry.problem === undefined ? { ...entry, source: { host, name: entry.name, file } } : [],
    );
  } catch {
    // Another config may still have the server.
    return [];
  }
}

export function tappedServer(run: Run, saved: KnownServer[], folder: string): TappedServer {
  const { target } = run;
  if (!target) throw new Error('This capture does not say what was launched.');
  const hostFolder = (target.transport === 'stdio' && target.cwd) || folder;
  const rank = ({ settings, source }: KnownServer): number =>
    Number(settings.name === run.name) * 2 + Number(source?.host === run.host);
  // Only the same command gets a server's secrets, whatever name a capture gives itself.
  const best = (servers: KnownServer[]): KnownServer | undefined =>
    servers.filter(({ settings }) => isSameServer(settings.target, target)).toSorted((a, b) => rank(b) - rank(a))[0];
  const configured = (current: string): KnownServer | undefined =>
    best(knownConfigs(hostFolder, folder).flatMap((file) => serversIn(file, current)));
  const name = run.name ?? suggestName(target);
  const recorded: KnownServer = {
    settings: { name, target, protocol: 'auto', timeoutSeconds: DEFAULT_TIMEOUT_SECONDS },
    secrets: {},
  };
  const inConfig = configured(hostFolder);
  const { id, settings, secrets } = inConfig ?? best(saved) ?? recorded;
  return {
    host: { id, settings: settingsAsHost(run, { ...settings, name }, inConfig !== undefined), secrets },
    own: best(saved) ?? configured(folder) ?? inConfig ?? recorded,
  };
}

/** Those that look like secrets come first. */
export async function variablesLeftOut({ variables = [] }: Run, target: StdioTarget): Promise<string[]> {
  // Only the variables matter here, and the server's own command or folder may be missing.
  const { env } = await planLaunch({ ...target, command: process.execPath, cwd: '/' }, true);
  return variables
    .filter((name) => !Object.hasOwn(env, name) && !INCIDENTAL.test(name))
    .toSorted((a, b) => Number(isSecretName(b)) - Number(isSecretName(a)));
}
