import type { TapLaunch } from '../../../shared/hosts/tap-edit.ts';
import { dataFolder } from '../data-folder.ts';
import { ownCommand } from '../install/runtime.ts';

export function tapLaunch(name: string, host: string): TapLaunch {
  // A host would expand a variable in a label.
  const label = (text: string): string => text.replace(/[$%]|^[-~]/g, '_');
  const { command, script, env } = ownCommand();
  return {
    command,
    args: [script, 'tap', '--name', label(name), '--host', label(host)],
    // Always named, since the variables that the usual folder depends on may differ under the host.
    env: { ...env, TAPLINE_HOME: dataFolder() },
  };
}
