import * as z from 'zod/mini';
import type { ConfigPreview, ConfigSource, HostCommands } from '../../../shared/api/hosts.ts';
import { messageOf } from '../../../shared/format.ts';
import { HOST_IDS, HOSTS } from '../../../shared/hosts/hosts.ts';
import type { Config } from '../../../shared/hosts/read-config.ts';
import { concealTarget } from '../../../shared/secrets/conceal.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, text } from './handlers.ts';

/** The parsers load on first use. */
const configs = (): Promise<typeof import('../servers/configs.ts')> => import('../servers/configs.ts');

export function hostCommands(workspace: Workspace): Handlers<HostCommands> {
  const { servers, options } = workspace;
  const fileOf = (source: ConfigSource): string | undefined =>
    'file' in source ? workspace.fullPath(source.file) : undefined;
  const load = async (source: ConfigSource): Promise<Config> =>
    (await configs()).loadConfig({ ...source, file: fileOf(source) }, options.defaultFolder);

  /** With no secret in it, and no value from a .env file. */
  const preview = async (source: ConfigSource): Promise<ConfigPreview> => {
    try {
      const { host, entries, variables } = await load(source);
      const shown = entries.map((entry) =>
        entry.problem === undefined ? { name: entry.name, target: concealTarget(entry.settings.target).target } : entry,
      );
      return { file: fileOf(source), host, entries: shown, variables: variables && Object.keys(variables) };
    } catch (error) {
      return { file: fileOf(source), host: '', entries: [], problem: messageOf(error) };
    }
  };

  const source = z.union([z.object({ file: text }), z.object({ text })]);
  return {
    findConfigs: [
      z.tuple([]),
      async () => {
        const found = await Promise.all(
          (await configs()).findConfigFiles(options.defaultFolder).map((file) => preview({ file })),
        );
        return found.filter(({ entries, problem }) => entries.length > 0 || problem);
      },
    ],
    readConfig: [z.tuple([source]), preview],
    importServers: [
      z.tuple([source, z.array(text)]),
      async (from, names) => {
        const { host, entries } = await load(from);
        return entries.flatMap((entry) => {
          if (entry.problem !== undefined || !names.includes(entry.name)) return [];
          return servers.put(entry.settings, entry.secrets, {
            source: { host, name: entry.name, ...(fileOf(from) && { file: fileOf(from) }) },
          }).record.saved.id;
        });
      },
    ],
    importVariables: [
      z.tuple([source, text]),
      async (from, id) => {
        const { record } = servers.get(id);
        const { settings } = record.saved;
        if (settings.target.transport !== 'stdio') throw new Error('Only a server that is launched has variables.');
        const env = { ...settings.target.env, ...(await load(from)).variables };
        record.configure({ ...settings, target: { ...settings.target, env } }, {}, { demo: undefined });
      },
    ],
    exportServer: [
      z.tuple([text, z.enum([...HOST_IDS, 'claude-mcp-add']), z.boolean()]),
      async (id, format, isSse) => {
        const { settings } = servers.get(id).record.saved;
        const keepsFolder = format !== 'claude-mcp-add' && HOSTS[format].hasCwd;
        const target =
          settings.target.transport === 'http' || keepsFolder
            ? settings.target
            : (await configs()).withWholePaths(settings.target);
        return (await import('../../../shared/hosts/write-config.ts')).writeConfig(
          { ...settings, target },
          format,
          isSse,
        );
      },
    ],
  };
}
