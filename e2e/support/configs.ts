/** Reads a config on a made-up machine. */
import path from 'node:path';
import { parse as parseEnv } from 'dotenv';
import { readConfig } from '../../shared/hosts/read-config.ts';

const variables = { REGION: 'eu', API_TOKEN: 's3cret-value', LICENCE: 'l1cence-value', BASE: 'https://example.com' };
const files: Record<string, string> = { '/project/.env': 'A=file\nB=file\nC=file', '/home/me/key': 'from-file\n' };

const inFolder = (folder: string) => ({
  variables,
  home: '/home/me',
  folder,
  separator: '/',
  resolve: (typed: string) => path.posix.resolve(folder, typed),
  readText(file: string) {
    if (!files[file]) throw new Error(`Could not read ${file}.`);
    return files[file];
  },
  parseEnv,
});

export const read = (config: string | object, file?: string) =>
  readConfig(typeof config === 'string' ? config : JSON.stringify(config), file, inFolder('/project'), inFolder);

/** Each entry, with its settings and target beside its name. */
export const serversIn = (config: string | object, file?: string): any[] =>
  read(config, file).entries.map((entry) =>
    'settings' in entry ? Object.assign({ secrets: entry.secrets }, entry.settings, entry.settings.target) : entry,
  );
