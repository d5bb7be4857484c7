/** Serves the built renderer, with the same policy in the window and in a browser. */
import fs from 'node:fs/promises';
import path from 'node:path';
import { bundled } from '../bundled.ts';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
  '.ttf': 'font/ttf',
};

/** Monaco writes style elements. Nothing may be loaded from, or sent to, anywhere else. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  'media-src data:',
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

export interface Asset {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer> | string;
}

export const NOT_FOUND: Asset = { status: 404, headers: {}, body: 'Not found' };

export function pageHeaders(extension: string, policy: string[]): Asset['headers'] {
  return {
    'content-type': TYPES[extension]!,
    'content-security-policy': policy.join('; '),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
  };
}

/** `appSource` is where MCP Apps are served. Their frames can be navigated nowhere else. */
export async function readAsset(urlPath: string, appSource: string): Promise<Asset> {
  const name = urlPath === '/' ? '/index.html' : urlPath;
  const extension = path.extname(name);
  if (!TYPES[extension] || !/^(?:\/\w[\w.-]*)+$/.test(name)) return NOT_FOUND;
  const headers = pageHeaders(extension, [...POLICY, `frame-src ${appSource}`]);
  return fs.readFile(bundled(`../renderer${name}`)).then(
    (body) => ({ status: 200, headers, body }),
    () => NOT_FOUND,
  );
}
