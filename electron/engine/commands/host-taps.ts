import * as z from 'zod/mini';
import type { HostTapCommands } from '../../../shared/api/host-taps.ts';
import type { EntryPlace } from '../host-taps/config-taps.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, text } from './handlers.ts';

/** The source of a server that is made from a tapped run. */
const MADE = { host: 'A tap, as the host ran it', own: 'A tap' };

export function hostTapCommands(workspace: Workspace): Handlers<HostTapCommands> {
  const { background, servers, library } = workspace;
  const folder = workspace.options.defaultFolder;
  const place = (file: string, name: string): EntryPlace => ({ file: workspace.fullPath(file), name, folder });

  const addTappedServer = async (tapped: string, way: 'host' | 'own'): Promise<string> => {
    const saved = servers.all
      .map(({ record }) => record.saved)
      .filter(({ source }) => source?.host !== MADE.host)
      .map(({ id, settings }) => ({ id, settings, secrets: {} }));
    const found = await background.worker.tappedServer(workspace.checkedCapture(tapped), saved, folder);
    const { id, settings, secrets, source = { host: MADE[way], name: settings.name, file: tapped } } = found[way];
    if (id && way === 'own') return id;
    return servers.put(settings, id ? servers.get(id).record.masker.secrets : secrets, { source }).record.saved.id;
  };

  const variablesLeftOut = async (id: string): Promise<string[]> => {
    const { source, settings } = servers.get(id).record.saved;
    if (source?.host !== MADE.host || !source.file || settings.target.transport !== 'stdio') return [];
    return background.worker.variablesLeftOut(workspace.checkedCapture(source.file), settings.target);
  };

  const entry = z.tuple([text, text]);
  return {
    hostConfigs: [
      z.tuple([z.nullable(text)]),
      (file) => background.worker.hostConfigs(file ? workspace.fullPath(file) : undefined, folder),
    ],
    previewHostTap: [entry, (file, name) => background.worker.previewHostTap(place(file, name))],
    applyHostTap: [
      z.tuple([text, text, text]),
      (file, name, revision) => background.worker.applyHostTap(place(file, name), revision),
    ],
    undoHostTap: [entry, (file, name) => background.worker.undoHostTap(place(file, name))],
    compareWithHost: [
      z.tuple([text, z.nullable(text)]),
      (tapped, own) =>
        background.worker.compareWithHost(
          workspace.checkedCapture(tapped),
          own ? workspace.checkedCapture(own) : undefined,
          library.all.map(({ path }) => path),
        ),
    ],
    addTappedServer: [z.tuple([text, z.enum(['host', 'own'])]), addTappedServer],
    variablesLeftOut: [z.tuple([text]), variablesLeftOut],
  };
}
