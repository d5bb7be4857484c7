/** A recorded HTTP request as a command for a POSIX shell, with each masked secret as a variable. */
import { labelsIn, variableOf } from '../secrets/masker.ts';
import { shellWord } from '../servers/command-line.ts';
import type { Header, HttpTarget } from '../servers/settings.ts';

/** curl writes these itself. */
const IMPLIED = /^(?:content-length|connection|proxy-authorization)$/i;

export function headersOf(head: string): Header[] {
  return Array.from(head.matchAll(/\r\n([^:\r\n]+): ?([^\r\n]*)/g), ([, name, value]) => [name!, value!]);
}

export function curlCommand(url: string, head: string, body: string | undefined, tls: HttpTarget['tls'] = {}): string {
  const isImplied = ([name, value]: Header): boolean =>
    IMPLIED.test(name) || (/^host$/i.test(name) && url.split('/')[2] === value);
  const files = { '--cacert': tls.ca, '--cert': tls.cert, '--key': tls.key };
  const lines = [
    `curl --silent --show-error --no-buffer --globoff --request ${/^[A-Z]+/.exec(head)?.[0] ?? 'GET'} --url ${shellWord(url)}`,
    ...Object.entries(files).flatMap(([flag, file]) => (file ? `${flag} ${shellWord(file)}` : [])),
    ...headersOf(head)
      .filter((header) => !isImplied(header))
      .map(([name, value]) => `--header ${shellWord(value ? `${name}: ${value}` : `${name};`)}`),
    ...(body === undefined ? [] : [`--data-raw ${shellWord(body)}`]),
  ];
  const variables = [...new Set(labelsIn(url + head + body).map(variableOf))];
  return (variables.length > 0 ? `# Set first: ${variables.join(', ')}\n` : '') + lines.join(' \\\n  ');
}
