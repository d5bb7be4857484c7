/** The renderer has its own origin, so that it has no reach into files and one policy covers it. */
import { protocol } from 'electron';
import { readAsset } from '../engine/browser/assets.ts';

export const APP_URL = 'tapline://app/';

export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'tapline', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function serveRenderer(): void {
  protocol.handle('tapline', async (request) => {
    const { body, ...init } = await readAsset(new URL(request.url).pathname);
    return new Response(body, init);
  });
}
