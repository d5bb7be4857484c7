import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { ServerCommands } from '../../../shared/api.ts';
import { splitCommandLine } from '../../../shared/servers/command-line.ts';
import {
  DEFAULT_TIMEOUT_SECONDS,
  httpTarget,
  looksLikeUrl,
  type ServerSettings,
  type Target,
} from '../../../shared/servers/settings.ts';
import { demoTarget } from '../servers/demo-target.ts';
import { settingsSchema } from '../servers/settings-schema.ts';
import { checkWatchPaths, suggestWatchPaths } from '../servers/source-watcher.ts';
import { asSaved } from '../servers/store.ts';
import { hasScheme } from '../typed-paths.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, text } from './handlers.ts';

/** A name, the roots and the log level can change under a running server. This is the rest. */
const fixedPart = ({ client, ...rest }: ServerSettings): unknown =>
  asSaved([{ ...rest, name: '' }, client?.name, client?.version, client?.features]);

function parseCommand(line: string, folder: string): Target {
  if (looksLikeUrl(line) && /\s/.test(line.trim()))
    throw new Error('Give the URL alone, with %20 for a space. Headers have a field of their own in its settings.');
  if (looksLikeUrl(line)) return httpTarget(line);
  const { cwd = '', ...split } = splitCommandLine(line, {
    windows: process.platform === 'win32',
    home: os.homedir(),
    variables: process.env,
  });
  return { transport: 'stdio', ...split, cwd: path.resolve(folder, cwd), inheritEnv: false };
}

/** A saved server must mean the same files from whatever folder Tapline starts in. */
function withFullPaths(settings: ServerSettings, workspace: Workspace): ServerSettings {
  const { target, client } = settings;
  const full = (typed: string | undefined): string | undefined =>
    typed && (hasScheme(typed) ? typed : workspace.fullPath(typed));
  const tls = target.transport === 'http' && {
    ca: full(target.tls.ca),
    cert: full(target.tls.cert),
    key: full(target.tls.key),
  };
  const files = tls && { tls, oauth: { ...target.oauth, privateKeyFile: full(target.oauth.privateKeyFile) } };
  return asSaved({
    ...settings,
    target: { ...target, ...files },
    client: { ...client, roots: client?.roots?.map((root) => full(root)!) },
  });
}

const demo = (): ServerSettings => ({
  name: 'demo',
  target: demoTarget(),
  protocol: 'auto',
  timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
});

export function serverCommands(workspace: Workspace): Handlers<ServerCommands> {
  const { servers, library } = workspace;

  const addServer = (typed: ServerSettings): string => {
    const { record } = servers.put(withFullPaths(typed, workspace));
    record.approve();
    return record.saved.id;
  };

  const updateServer = async (id: string, typed: ServerSettings): Promise<void> => {
    const settings = withFullPaths(typed, workspace);
    const server = servers.get(id);
    if (servers.freeName(settings.name, server) !== settings.name)
      throw new Error(`Another server is already named ${settings.name}.`);
    const { saved: before, isApproved } = server.record;
    server.record.configure(
      settings,
      {},
      { era: undefined, demo: before.demo && isDeepStrictEqual(before.settings.target, settings.target) },
    );
    if (isApproved) server.record.approve();
    if (server.isRunning && !isDeepStrictEqual(fixedPart(before.settings), fixedPart(settings))) await server.start();
    else if (server.entry.state === 'ready') await server.live.connection.changeClient(settings.client);
  };

  const stopServer = async (id: string): Promise<void> => {
    const { capture } = servers.get(id).entry;
    await servers.get(id).stop('Stopped by the user.');
    if (capture) library.update(capture);
    workspace.changed();
  };

  const setWatch = (id: string, typed: string[] | null): void => {
    const watch = typed?.map((one) => workspace.fullPath(one));
    checkWatchPaths(watch ?? []);
    servers.get(id).record.remember({ watch });
    servers.get(id).rewatch();
  };

  const addDemoServer = (): string => {
    const server = servers.all.find(({ record }) => record.saved.demo) ?? servers.put(demo(), {}, { demo: true });
    return server.record.saved.id;
  };
  const id = z.tuple([text]);
  return {
    parseCommand: [z.tuple([text, text]), (line, folder) => parseCommand(line, workspace.fullPath(folder))],
    addServer: [z.tuple([settingsSchema]), addServer],
    addDemoServer: [z.tuple([]), addDemoServer],
    updateServer: [z.tuple([text, settingsSchema]), updateServer],
    approveServer: [id, (one) => servers.get(one).record.approve()],
    provideSecrets: [
      z.tuple([text, z.record(text, text)]),
      (one, secrets) => servers.get(one).record.provideSecrets(secrets),
    ],
    removeServer: [id, (one) => stopServer(one).then(() => workspace.deletions.removeServer(one))],
    startServer: [id, (one) => servers.get(one).start()],
    stopServer: [id, stopServer],
    suggestWatch: [id, (one) => suggestWatchPaths(servers.get(one).record.saved.settings.target)],
    setWatch: [z.tuple([text, z.nullable(z.array(text).check(z.minLength(1)))]), setWatch],
  };
}
