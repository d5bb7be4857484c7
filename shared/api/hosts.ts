/** Importing servers from hosts' configs, and exporting them. */
import type { Export, ExportFormat } from '../hosts/write-config.ts';
import type { Target } from '../servers/settings.ts';

export type ConfigSource = { file: string } | { text: string };

export interface ConfigPreview {
  file?: string;
  host: string;
  entries: { name: string; target?: Target; problem?: string }[];
  /** The names in a .env file. */
  variables?: string[];
  problem?: string;
}

export interface HostCommands {
  findConfigs(): ConfigPreview[];
  readConfig(source: ConfigSource): ConfigPreview;
  /** Saves them unapproved, and starts nothing. Returns their ids. */
  importServers(source: ConfigSource, names: string[]): string[];
  importVariables(source: ConfigSource, id: string): void;
  exportServer(id: string, format: ExportFormat, isSse: boolean): Export;
}
