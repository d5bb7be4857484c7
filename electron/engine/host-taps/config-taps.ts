/** Lists the servers in hosts' configs, taps one, and undoes it. */
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { HostConfig, HostServer, TapEdit } from '../../../shared/api/host-taps.ts';
import { messageOf } from '../../../shared/format.ts';
import { ANY_HOST } from '../../../shared/hosts/hosts.ts';
import type { WrittenEntry } from '../../../shared/hosts/read-config.ts';
import { editDiff, withTap, withTapUndone } from '../../../shared/hosts/tap-edit.ts';
import { launchFieldsOf, tapIn } from '../../../shared/hosts/tapped-entry.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import { concealTarget } from '../../../shared/secrets/conceal.ts';
import { keepRuntime, runtimeCopy } from '../install/runtime.ts';
import { findConfigFiles, loadConfig, projectOf } from '../servers/configs.ts';
import { ConfigFile } from './config-file.ts';
import { tapLaunch } from './tap-launch.ts';
import { dropNote, keepNote, notedShape, oldCopyOf, tappedFiles } from './tap-notes.ts';

/** An entry of a config, and the folder that Tapline was started in. */
export interface EntryPlace {
  file: string;
  name: string;
  folder: string;
}

export const knownConfigs = (...folders: string[]): string[] => [
  ...new Set([...folders.flatMap(findConfigFiles), ...tappedFiles()]),
];

const namesOf = ({ at }: WrittenEntry, name: string): Pick<HostServer, 'ownName' | 'project'> => ({
  ownName: at.at(-1) || name,
  project: at.length === 4 && at[0] === 'projects' ? at[1] : undefined,
});

function describe(file: string, folder: string): HostConfig {
  try {
    const { host, entries, written } = loadConfig({ file }, folder);
    const servers = entries.flatMap((entry): HostServer[] => {
      const own = written?.get(entry.name);
      if (!own) return [];
      const facts = entry.problem === undefined ? { target: concealTarget(entry.settings.target).target } : entry;
      const isTapped = tapIn(launchFieldsOf(own.entry)) !== undefined;
      return [{ ...facts, ...namesOf(own, entry.name), name: entry.name, isTapped }];
    });
    return { file, host, servers };
  } catch (error) {
    return { file, host: '', servers: [], problem: messageOf(error) };
  }
}

export function listConfigs(named: string | undefined, folder: string): HostConfig[] {
  if (named) return [describe(named, folder)];
  return knownConfigs(folder)
    .map((file) => describe(file, folder))
    .filter(({ servers, problem }) => servers.length > 0 || problem);
}

/** Every server must read as it did, with a tap or without. */
function checked(before: ConfigFile, text: string): ConfigFile {
  const after = before.withText(text);
  if (isDeepStrictEqual(after.config.entries, before.config.entries)) return after;
  throw new Error(`Tapline cannot edit ${before.file} without changing what it launches, so it left it alone.`);
}

function tapped(before: ConfigFile, name: string): ConfigFile {
  const entry = before.entry(name);
  if (entry.problem !== undefined) throw new Error(entry.problem);
  const { target } = entry.settings;
  if (target.transport === 'http') throw new Error(`${name} is reached by its URL, so its entry is left as it is.`);
  // Some hosts split such a command, and would not once it is an argument.
  if (/\s/.test(target.command) && !fs.existsSync(path.resolve(target.cwd, target.command)))
    throw new Error('Its command holds a space and names no file. Move its arguments to "args" first.');
  const { host } = before.config;
  const launch = tapLaunch(
    namesOf(before.written(name), name).ownName,
    host === ANY_HOST.name ? path.basename(before.file) : host,
  );
  return checked(before, withTap(before.written(name), launch));
}

export function previewTap({ file, name, folder }: EntryPlace): TapEdit {
  const before = ConfigFile.read(file, folder);
  const copy = runtimeCopy();
  const notes = [
    projectOf(file, '') && 'This file belongs to a project. Undo the tap before you commit it: its paths are yours.',
    copy && `An AppImage’s files are there only while it runs, so the tap runs from a copy in ${copy.to}.`,
  ];
  return {
    lines: editDiff(before.written(name), tapped(before, name).written(name)),
    revision: before.revision,
    notes: notes.filter((note): note is string => Boolean(note)),
  };
}

export async function applyTap({ file, name, folder }: EntryPlace, revision: string): Promise<void> {
  await keepRuntime();
  const before = ConfigFile.read(file, folder);
  if (before.revision !== revision) throw before.changedError();
  const after = tapped(before, name);
  const { at, entry } = before.written(name);
  keepNote(file, at, entry);
  try {
    before.replaceWith(after);
  } catch (error) {
    dropNote(file, at);
    throw error;
  }
}

function originalOf({ file, name, folder }: EntryPlace, at: string[]): JsonObject {
  try {
    return ConfigFile.read(file, folder, oldCopyOf(file, at)).written(name).entry;
  } catch {
    // Only a tap of release 0.1.0 has a copy.
    return notedShape(file, at);
  }
}

export function undoTap(place: EntryPlace): void {
  const before = ConfigFile.read(place.file, place.folder);
  const entry = before.written(place.name);
  before.replaceWith(checked(before, withTapUndone(entry, originalOf(place, entry.at))));
  dropNote(place.file, entry.at);
}
