import { createPrivateKey } from 'node:crypto';
import { type AddClientAuthentication, createPrivateKeyJwtAuth } from '@modelcontextprotocol/client';
import { Failure } from '../failure.ts';
import { readPem } from '../http/trust.ts';

const ALGORITHMS: Record<string, string> = {
  rsa: 'RS256',
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  secp521r1: 'ES512',
};

/** Proves who the client is with a signed JWT, if it has a key in place of a secret. */
export function clientAssertion(
  clientId: string,
  privateKeyFile: string | undefined,
): AddClientAuthentication | undefined {
  if (!privateKeyFile) return undefined;
  return (...request) => {
    const key = createPrivateKey(readPem(privateKeyFile));
    const alg = ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ''];
    if (!alg)
      throw new Failure('auth', `${privateKeyFile} must hold an RSA key, or an EC key on P-256, P-384 or P-521.`);
    const privateKey = key.export({ type: 'pkcs8', format: 'pem' }) as string;
    return createPrivateKeyJwtAuth({ issuer: clientId, subject: clientId, privateKey, alg })(...request);
  };
}
