import { type Concealed, concealTarget } from '../../../shared/secrets/conceal.ts';
import { labelsIn, type Masker, placeholderOf, unmaskJson } from '../../../shared/secrets/masker.ts';

/** Fills the placeholders of JSON text that is about to be sent. What OAuth uses is never put back: a server could name it, and be sent it. */
export function withSecretsOf({ target, secrets }: Concealed, masker: Masker, json: string): string {
  const labels = labelsIn(json);
  if (labels.length === 0) return json;
  const known =
    target.transport === 'http' ? concealTarget({ ...target, oauth: {} }, {}, secrets).secrets : masker.secrets;
  const unknown = labels.find((label) => !Object.hasOwn(known, label));
  if (unknown)
    throw new Error(
      `Nothing was sent: ${placeholderOf(unknown)} stands for no secret that this server may be given. Type the value in its place, or add it to the server's settings.`,
    );
  return unmaskJson(json, known);
}
