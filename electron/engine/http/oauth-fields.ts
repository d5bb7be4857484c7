import { percentDecode } from '../../../shared/format.ts';
import { asString, tryParse } from '../../../shared/json/value.ts';
import { type Masker, placeholderOf } from '../../../shared/secrets/masker.ts';

/** By their endings and in any case, since a server that gets the names wrong has still sent a credential. */
const SECRET_FIELDS = '[\\w.-]{0,60}(?:token|secret|assertion|verifier|password|jwt|api[_-]?key)';
const SECRET_IN_FORM = new RegExp(`((?:^|[&?#])(${SECRET_FIELDS}|code)=)([^&#]+)`, 'gi');
const SECRET_IN_JSON = new RegExp(`("(${SECRET_FIELDS})"\\s*:\\s*")((?:[^"\\\\]|\\\\.)+)`, 'gi');

/** Masks each credential in a form, a query or a JSON body of OAuth, and has it hunted in all later traffic. */
export function concealFields(text: string, masker: Masker): string {
  const hide =
    (decode: (secret: string) => string) =>
    (_: string, before: string, field: string, secret: string): string =>
      before + placeholderOf(masker.add(field, decode(secret)));
  return text.replace(SECRET_IN_FORM, hide(percentDecode)).replace(
    SECRET_IN_JSON,
    hide((secret) => asString(tryParse(`"${secret}"`)) ?? secret),
  );
}
