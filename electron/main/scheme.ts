/** The renderer has its own origin, so that it has no reach into files and one policy covers it. */
import { protocol } from 'electron';
import { SANDBOX_SCHEME } from '../../shared/apps/extension.ts';
import { takePage } from '../engine/apps/pages.ts';
import { type Asset, readAsset } from '../engine/browser/assets.ts';

export const APP_URL = 'tapline://app/';

export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'tapline', privileges: { standard: true, secure: true, codeCache: true } },
    { scheme: SANDBOX_SCHEME, privileges: { standard: true, secure: true } },
  ]);
}

const responseOf = ({ body, ...init }: Asset): Response => new Response(body, init);

export function serveRenderer(): void {
  protocol.handle('tapline', async ({ url }) =>
    responseOf(await readAsset(new URL(url).pathname, `${SANDBOX_SCHEME}:`)),
  );
  protocol.handle(SANDBOX_SCHEME, ({ url }) => responseOf(takePage(new URL(url).host)));
}
