/** The names and limits of MCP Apps, and what a tool says of its app. */
import { asObject, asString, type JsonObject } from '../json/value.ts';

export const APPS_EXTENSION = 'io.modelcontextprotocol/ui';
export const APP_MIME_TYPE = 'text/html;profile=mcp-app';

/** Where an app's page is served: a scheme in the desktop app, and a path without the token in a browser. */
export const SANDBOX_SCHEME = 'tapline-sandbox';
export const SANDBOX_PATH = '/sandbox/';
/** Without `allow-same-origin`, each page has an origin that nothing else shares. Forms only fire their events. */
export const SANDBOX_FLAGS = 'allow-scripts allow-forms';

/** Of a page, and of a result that an app is given. */
export const MAX_APP_LENGTH = 16_000_000;

export function appUriOf(tool: JsonObject): string | undefined {
  const meta = asObject(tool._meta);
  return asString(asObject(meta.ui).resourceUri) ?? asString(meta['ui/resourceUri']);
}

export function isVisibleTo(caller: 'app' | 'model', tool: JsonObject): boolean {
  const { visibility } = asObject(asObject(tool._meta).ui);
  return visibility === undefined || (Array.isArray(visibility) && visibility.includes(caller));
}
