import type { ResolvedTarget } from '../electron/engine/arguments.ts';
import { UsageError } from '../electron/engine/failure.ts';
import type { TargetFlags } from '../electron/engine/target-flags.ts';
import { type Concealed, missingSecrets } from '../shared/secrets/conceal.ts';
import { variableOf } from '../shared/secrets/masker.ts';
import { splitAssignment } from '../shared/servers/command-line.ts';

/** Only the window can open the keychain, so here a placeholder's value comes from the variable of its name. */
export function withSecrets({ settings: { target }, secrets = {} }: ResolvedTarget, flags: TargetFlags): Concealed {
  const given = Object.fromEntries((flags.env ?? []).map((pair) => splitAssignment(pair)!));
  const valueOf = (label: string): string | undefined =>
    [label, variableOf(label)].map((name) => given[name] ?? process.env[name]).find((value) => value !== undefined);
  const labels = missingSecrets({ target, secrets });
  const missing = labels.filter((label) => valueOf(label) === undefined).map(variableOf);
  if (missing.length > 0)
    throw new UsageError(
      `This server needs values that are not on disk. Set ${missing.join(', ')} in the environment.`,
    );
  return { target, secrets: { ...secrets, ...Object.fromEntries(labels.map((label) => [label, valueOf(label)!])) } };
}
