/** TLS: the authorities that a server is checked against, and the client's own certificate. */
import { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import tls from 'node:tls';
import { messageOf } from '../../../shared/format.ts';
import type { HttpTarget } from '../../../shared/servers/settings.ts';
import { Failure, reasonOf } from '../failure.ts';

const BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

function systemAuthorities(): (string | Buffer)[] {
  const { getCACertificates } = tls as { getCACertificates?(type: string): string[] };
  if (getCACertificates) return [...getCACertificates('default'), ...getCACertificates('system')];
  // Before 22.15 Node cannot ask the system, so its bundle is read where it has one.
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  const files = [SSL_CERT_FILE, NODE_EXTRA_CA_CERTS, ...BUNDLES].filter(
    (file): file is string => file !== undefined && fs.existsSync(file),
  );
  return [...tls.rootCertificates, ...[...new Set(files)].map((file) => fs.readFileSync(file))];
}

export function readPem(file: string): string {
  let text: string;
  try {
    text = new TextDecoder().decode(fs.readFileSync(file));
  } catch (error) {
    throw new Failure('connect', `Could not read ${file}: ${reasonOf(error)}.`);
  }
  if (!text.includes('-----BEGIN '))
    throw new Failure('connect', `${file} is not in PEM format: it has no -----BEGIN line.`);
  return text;
}

/** Node passes over a file with no certificate in silence, and the server would then get the blame. */
function readAuthority(file: string): string {
  const text = readPem(file);
  try {
    void new X509Certificate(text);
  } catch {
    const first = /-----BEGIN ([^-\n]*)/.exec(text)![1];
    throw new Failure(
      'connect',
      `The CA file ${file} holds no certificate that can be read. Its first block is "${first}".`,
    );
  }
  return text;
}

/** The system's authorities and the server's own. A certificate named as the authority pins itself. */
export function secureContextFor({ ca, cert, key = cert }: HttpTarget['tls']): tls.SecureContext {
  const identity = cert && key ? { cert: readPem(cert), key: readPem(key) } : {};
  const options = {
    ca: [...systemAuthorities(), ...(ca ? [readAuthority(ca)] : [])],
    allowPartialTrustChain: true,
    ...identity,
  };
  try {
    return tls.createSecureContext(options);
  } catch (error) {
    throw new Failure(
      'connect',
      `The client certificate ${cert} cannot be used with the key in ${key}: ${messageOf(error)}.`,
    );
  }
}

export function chainOf(socket: tls.TLSSocket): string {
  const lines: string[] = [];
  const seen = new Set<string>();
  for (
    let one = socket.getPeerCertificate(true);
    one?.fingerprint256 && !seen.has(one.fingerprint256);
    one = one.issuerCertificate
  ) {
    seen.add(one.fingerprint256);
    lines.push(
      `${one.subject?.CN ?? 'no name'}, issued by ${one.issuer?.CN ?? 'no name'}, until ${one.valid_to}${one.subjectaltname ? `, for ${one.subjectaltname}` : ''}`,
    );
  }
  return lines.join('\n');
}
