/** Settings that make Tapline start a server, and introduce itself, as a host did. */
import { asString } from '../json/value.ts';
import { featuresIn } from '../protocol/client-profile.ts';
import { recordedClientOf } from '../protocol/identity.ts';
import { REVISIONS } from '../protocol/revisions.ts';
import type { ServerSettings, StdioTarget } from '../servers/settings.ts';
import type { Run } from './run-facts.ts';

/** Where the system looks for a program when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';

function launchOf({ target, path, variables }: Run, known: StdioTarget, isHostsOwn: boolean): StdioTarget {
  // A variable that the host did not pass may be the very cause.
  const passed = Object.entries(known.env).filter(
    ([name]) => !/^path$/i.test(name) && (variables?.includes(name) ?? true),
  );
  const searched = path ?? (variables && DEFAULT_PATH);
  return {
    ...known,
    cwd: (target?.transport === 'stdio' && target.cwd) || known.cwd,
    env: { ...Object.fromEntries(passed), ...(searched !== undefined && { PATH: searched }) },
    inheritEnv: isHostsOwn && known.inheritEnv,
  };
}

/** `known` gives the values that a tap does not record. `isHostsOwn` says that it comes from the host's config. */
export function settingsAsHost(run: Run, known: ServerSettings, isHostsOwn: boolean): ServerSettings {
  const recorded = run.identity.clientCapabilities
    ? recordedClientOf({ ...run.identity, protocolVersion: run.askedVersion })
    : undefined;
  return {
    name: `${known.name} as ${run.host ?? 'the host'}`,
    target: known.target.transport === 'stdio' ? launchOf(run, known.target, isHostsOwn) : known.target,
    protocol: REVISIONS.find((revision) => revision === run.askedVersion) ?? 'auto',
    timeoutSeconds: known.timeoutSeconds,
    client: {
      name: asString(recorded?.info.name),
      version: asString(recorded?.info.version),
      features: recorded && featuresIn(recorded.capabilities),
      recorded,
      roots: run.roots,
    },
  };
}
