import type { DiffLine } from '../capture/view.ts';
import type { RunComparison } from '../compare/run-compare.ts';
import type { Target } from '../servers/settings.ts';

export interface HostServer {
  /** Unique in its config, where two projects may use one name. */
  name: string;
  /** As the host knows it. */
  ownName: string;
  /** The folder, for a server that Claude Code keeps for one project. */
  project?: string;
  /** The server itself, behind any tap, with its secrets masked. */
  target?: Target;
  isTapped: boolean;
  problem?: string;
}

export interface HostConfig {
  file: string;
  host: string;
  servers: HostServer[];
  problem?: string;
}

export interface TapEdit {
  lines: DiffLine[];
  /** Stands for the file as it was when this was shown. */
  revision: string;
  notes: string[];
}

export interface HostReport {
  /** Tapline's own captures, the likeliest to be of the same server first. */
  candidates: { path: string; isMatch: boolean }[];
  /** Absent when no capture was chosen and none matches. */
  compared?: RunComparison & { path: string };
}

export interface HostTapCommands {
  /** The named file, or else the configs found and those with a tap in them. */
  hostConfigs(file: string | null): HostConfig[];
  previewHostTap(file: string, name: string): TapEdit;
  applyHostTap(file: string, name: string, revision: string): void;
  undoHostTap(file: string, name: string): void;
  compareWithHost(tapped: string, own: string | null): HostReport;
  /** Saves the tapped server unapproved, to be run as the host did or as Tapline would. Returns its id. */
  addTappedServer(tapped: string, way: 'host' | 'own'): string;
  /** For a server that is to run as a host did: the variables that the host passed, and that it will not get. */
  variablesLeftOut(id: string): string[];
}
