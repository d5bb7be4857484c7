/** The pages of open apps. Each is served once, under a name that cannot be guessed. */
import { PRELUDE } from '../../../shared/apps/reports.ts';
import { type Asset, NOT_FOUND, pageHeaders } from '../browser/assets.ts';

const pages = new Map<string, Asset>();

export function offerPage(id: string, html: string, policy: string[]): void {
  const headers = { ...pageHeaders('.html', policy), 'cache-control': 'no-store', 'x-dns-prefetch-control': 'off' };
  pages.set(id, { status: 200, headers, body: PRELUDE + html.replace(/^\uFEFF/, '') });
}

export function takePage(id: string): Asset {
  const page = pages.get(id) ?? NOT_FOUND;
  pages.delete(id);
  return page;
}
