import { type Concealed, concealTarget, revealTarget } from '../../../shared/secrets/conceal.ts';
import { Masker } from '../../../shared/secrets/masker.ts';

/** Masks every secret that the server will be given, and so may echo. */
export function maskerFor(concealed: Concealed): Masker {
  const target = revealTarget(concealed);
  const masker = new Masker(concealed.secrets);
  const found = concealTarget(target, target.transport === 'stdio' && target.inheritEnv ? process.env : {}).secrets;
  for (const [label, secret] of Object.entries(found)) masker.add(label, secret);
  return masker;
}
