import type { HostConfig, HostReport, TapEdit } from '../../../shared/api/host-taps.ts';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import type { OpenViews } from '../view/open-views.ts';
import type { EntryPlace } from './config-taps.ts';
import type { KnownServer, TappedServer } from './tapped-server.ts';

/** Done on the worker thread. */
export interface HostTapJobs {
  hostConfigs(file: string | undefined, folder: string): Promise<HostConfig[]>;
  previewHostTap(place: EntryPlace): Promise<TapEdit>;
  applyHostTap(place: EntryPlace, revision: string): Promise<void>;
  undoHostTap(place: EntryPlace): Promise<void>;
  compareWithHost(tapped: string, own: string | undefined, captures: string[]): Promise<HostReport>;
  tappedServer(tapped: string, saved: KnownServer[], folder: string): Promise<TappedServer>;
  variablesLeftOut(tapped: string, target: StdioTarget): Promise<string[]>;
}

const configs = (): Promise<typeof import('./config-taps.ts')> => import('./config-taps.ts');

export function hostTapJobs(views: OpenViews): HostTapJobs {
  return {
    hostConfigs: async (file, folder) => (await configs()).listConfigs(file, folder),
    previewHostTap: async (place) => (await configs()).previewTap(place),
    applyHostTap: async (place, revision) => (await configs()).applyTap(place, revision),
    undoHostTap: async (place) => (await configs()).undoTap(place),
    compareWithHost: async (...args) => (await import('./host-report.ts')).hostReport(views, ...args),
    async tappedServer(tapped, saved, folder) {
      const run = await (await import('./host-report.ts')).runIn(views, tapped);
      return (await import('./tapped-server.ts')).tappedServer(run, saved, folder);
    },
    async variablesLeftOut(tapped, target) {
      const run = await (await import('./host-report.ts')).runIn(views, tapped);
      return (await import('./tapped-server.ts')).variablesLeftOut(run, target);
    },
  };
}
