/** `--browser`: the same renderer and API on loopback, for whoever holds this launch's token. */
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { SANDBOX_PATH } from '../../../shared/apps/extension.ts';
import { asObject, tryParse } from '../../../shared/json/value.ts';
import { takePage } from '../apps/pages.ts';
import { dispatcherFor } from '../dispatch.ts';
import { isLoopbackHost } from '../http/loopback.ts';
import type { Workspace } from '../workspace.ts';
import { type Asset, readAsset } from './assets.ts';

const FORBIDDEN: Asset = {
  status: 403,
  headers: { 'content-type': 'text/plain' },
  body: 'Open the whole address that Tapline printed.',
};

/** An app's frame sends the origin "null", and so is foreign too. */
const isForeign = ({ host, origin }: http.IncomingHttpHeaders): boolean =>
  !isLoopbackHost(host) || (origin !== undefined && origin !== `http://${host}`);

/** The path after the token, or undefined for a request that must be refused. */
function admit({ headers, url = '' }: http.IncomingMessage, token: string): string | undefined {
  if (isForeign(headers)) return undefined;
  const [, given = '', rest] = /^\/([\da-f]+)(\/[^?]*)/.exec(url) ?? [];
  return given.length === token.length && timingSafeEqual(Buffer.from(given), Buffer.from(token)) ? rest : undefined;
}

/** An app can read its own address, so its page is served without the token. */
async function assetFor(request: http.IncomingMessage, token: string): Promise<Asset> {
  const { headers, url = '' } = request;
  if (url.startsWith(SANDBOX_PATH) && !isForeign(headers)) return takePage(url.slice(SANDBOX_PATH.length));
  const path = admit(request, token);
  return path ? readAsset(path, "'self'") : FORBIDDEN;
}

function attach(socket: WebSocket, workspace: Workspace): void {
  const dispatch = dispatcherFor(workspace);
  const unsubscribe = workspace.subscribe((event) => socket.send(JSON.stringify({ event })));
  socket.on('close', unsubscribe).on('error', () => socket.terminate());
  socket.on('message', async (data) => {
    const { id, method, args } = asObject(tryParse(String(data)));
    socket.send(JSON.stringify({ id, answer: await dispatch(method, args) }));
  });
}

/** Returns the address to open. The token is in its path, since a cookie would reach every other port. */
export async function serveToBrowser(workspace: Workspace): Promise<string> {
  const token = randomBytes(24).toString('hex');
  const sockets = new WebSocketServer({ noServer: true });
  const server = http.createServer(async (request, response) => {
    const asset = await assetFor(request, token);
    response.writeHead(asset.status, asset.headers).end(asset.body);
  });
  server.on('upgrade', (request, socket, head) => {
    if (admit(request, token) === '/api')
      sockets.handleUpgrade(request, socket, head, (client) => attach(client, workspace));
    else socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`;
}
