import { concealTarget } from '../../../shared/secrets/conceal.ts';
import { Masker } from '../../../shared/secrets/masker.ts';
import type { Target } from '../../../shared/servers/settings.ts';

/** Masks every secret that the server will be given, and so may echo. */
export function maskerFor(target: Target): Masker {
  return new Masker(
    concealTarget(target, target.transport === 'stdio' && target.inheritEnv ? process.env : {}).secrets,
  );
}
