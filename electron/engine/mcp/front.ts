import type { Asker } from '../../../shared/protocol/asks.ts';
import type { Concealed } from '../../../shared/secrets/conceal.ts';
import type { ServerSettings, Target } from '../../../shared/servers/settings.ts';
import type { ResolvedTarget } from '../arguments.ts';

/** A capture, or a folder of them, that the user named. */
export interface SharedPath {
  /** As the user wrote it. */
  name: string;
  /** With no link in it. */
  path: string;
}

/** What the user allowed on the command line, and what that lends. No tool's argument adds to it. */
export interface Front {
  /** Without it, the saved servers that are approved are in reach. */
  named?: ResolvedTarget[];
  shared: SharedPath[];
  allowWrites: boolean;
  /** Throws when one has no value. */
  secretsOf(resolved: ResolvedTarget): Concealed;
  askerFor(settings: ServerSettings): Asker;
  adviceOn(target: Target, records: string): string | undefined;
}
