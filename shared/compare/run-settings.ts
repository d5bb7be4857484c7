/** Settings that make Tapline start a server, and introduce itself, as a host did. */
import { asObject, asString, type JsonObject, tryParse } from '../json/value.ts';
import { TASKS_EXTENSION } from '../protocol/calls.ts';
import { REVISIONS } from '../protocol/revisions.ts';
import { type Feature, FEATURES, type ServerSettings, type StdioTarget } from '../servers/settings.ts';
import type { Run } from './run-facts.ts';

/** Where the system looks for a program when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';

function featuresOf({ elicitation, sampling, roots, tasks, extensions }: JsonObject): Feature[] {
  const { form, url } = asObject(elicitation);
  const offered: Record<Feature, unknown> = {
    // With no mode named, it is the form.
    elicitation: form ?? (url ? undefined : elicitation),
    'elicitation-url': url,
    sampling,
    'sampling-tools': asObject(sampling).tools,
    roots,
    tasks: tasks ?? asObject(extensions)[TASKS_EXTENSION],
  };
  return FEATURES.filter((feature) => offered[feature]);
}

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
  const { clientInfo, clientCapabilities } = run.identity;
  const { name, version } = asObject(tryParse(clientInfo ?? ''));
  return {
    name: `${known.name} as ${run.host ?? 'the host'}`,
    target: known.target.transport === 'stdio' ? launchOf(run, known.target, isHostsOwn) : known.target,
    protocol: REVISIONS.find((revision) => revision === run.askedVersion) ?? 'auto',
    timeoutSeconds: known.timeoutSeconds,
    client: {
      name: asString(name),
      version: asString(version),
      features: clientCapabilities ? featuresOf(asObject(tryParse(clientCapabilities))) : undefined,
      roots: run.roots,
    },
  };
}
