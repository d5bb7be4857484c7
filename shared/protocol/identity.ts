/** What each side said about itself in the handshake, as exact JSON text, for either era. */
import type { JsonSpan } from '../json/span.ts';
import { asObject, tryParse } from '../json/value.ts';
import type { RecordedClient } from '../servers/settings.ts';
import { META } from './revisions.ts';

export interface Identity {
  protocolVersion?: string;
  clientInfo?: string;
  clientCapabilities?: string;
  serverInfo?: string;
  capabilities?: string;
  instructions?: string;
}

/** Takes an `initialize` or `server/discover` request and its reply. */
export function identityOf(request: JsonSpan, reply: JsonSpan): Identity {
  const params = request.get('params');
  const meta = params?.get('_meta');
  const result = reply.get('result');
  return {
    protocolVersion: (meta?.get(META.protocolVersion) ?? result?.get('protocolVersion'))?.string,
    clientInfo: (params?.get('clientInfo') ?? meta?.get(META.clientInfo))?.raw,
    clientCapabilities: (params?.get('capabilities') ?? meta?.get(META.clientCapabilities))?.raw,
    serverInfo: (result?.get('_meta')?.get(META.serverInfo) ?? result?.get('serverInfo'))?.raw,
    capabilities: result?.get('capabilities')?.raw,
    instructions: result?.get('instructions')?.string,
  };
}

export function recordedClientOf({
  protocolVersion = '',
  clientInfo = '',
  clientCapabilities = '',
}: Identity): RecordedClient {
  return {
    revision: protocolVersion,
    info: asObject(tryParse(clientInfo)),
    capabilities: asObject(tryParse(clientCapabilities)),
  };
}
