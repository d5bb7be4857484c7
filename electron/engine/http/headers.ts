/** Builds the headers of a request, as ordered pairs. */
import { percentDecode } from '../../../shared/format.ts';
import type { Header } from '../../../shared/servers/settings.ts';

export const POST_HEADERS: Header[] = [
  ['Content-Type', 'application/json'],
  ['Accept', 'application/json, text/event-stream'],
];

export const headerIf = (name: string, value: string | undefined): Header[] => (value ? [[name, value]] : []);

/** Later headers replace earlier ones of the same name, but a name may repeat within one list. */
export function overlay(base: Header[], over: Header[]): Header[] {
  const names = new Set(over.map(([name]) => name.toLowerCase()));
  return [...base.filter(([name]) => !names.has(name.toLowerCase())), ...over];
}

export function basicAuthorization({ username, password }: URL): string | undefined {
  return username || password
    ? `Basic ${Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64')}`
    : undefined;
}
