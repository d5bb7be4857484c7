/** Answers the handshake of either era from what a capture says about its server. */
import { JsonSpan } from '../json/span.ts';
import { TASKS_EXTENSION } from '../protocol/calls.ts';
import type { Identity } from '../protocol/identity.ts';
import { type Era, LEGACY_REVISIONS, META, MODERN_REVISION } from '../protocol/revisions.ts';
import { envelope, withValue } from './edit.ts';
import { modernResult } from './eras.ts';

export interface RecordedServer extends Identity {
  serverInfo: string;
  capabilities: string;
  /** The whole reply to each era's handshake, where the capture has one. */
  replies: Partial<Record<Era, string>>;
}

const CAPABILITY_BY_METHOD: [method: RegExp, path: string[], value: string][] = [
  [/^tools\//, ['tools'], '{}'],
  [/^resources\//, ['resources'], '{}'],
  [/^prompts\//, ['prompts'], '{}'],
  [/^completion\//, ['completions'], '{}'],
  [/^notifications\/message$/, ['logging'], '{}'],
  [/^notifications\/tools\/list_changed$/, ['tools', 'listChanged'], 'true'],
  [/^notifications\/resources\/list_changed$/, ['resources', 'listChanged'], 'true'],
  [/^notifications\/prompts\/list_changed$/, ['prompts', 'listChanged'], 'true'],
  [/^notifications\/resources\/updated$/, ['resources', 'subscribe'], 'true'],
];

/** For a capture with no handshake: what the server was seen to do. */
export const capabilitiesSeenIn = (methods: string[]): string =>
  CAPABILITY_BY_METHOD.filter(([pattern]) => methods.some((method) => pattern.test(method))).reduce(
    (capabilities, [, path, value]) => withValue(capabilities, path, value),
    '{}',
  );

/** Tasks differ between the eras, so a client of the other one gets a task's outcome as a plain result. */
function resultOf(own: object, { capabilities, instructions }: RecordedServer): string {
  const offered = withValue(withValue(capabilities, ['tasks'], undefined), ['extensions', TASKS_EXTENSION], undefined);
  return withValue(JSON.stringify({ ...own, instructions }), ['capabilities'], offered);
}

/** The recorded revision stands, unless the client is older than it. */
export function initializeReply(server: RecordedServer, asked: unknown): string {
  const protocolVersion = LEGACY_REVISIONS.find((revision) => revision === asked) ?? LEGACY_REVISIONS[0];
  const recorded = server.replies.legacy;
  if (!recorded)
    return envelope({ result: withValue(resultOf({ protocolVersion }, server), ['serverInfo'], server.serverInfo) });
  const agreed = JsonSpan.of(recorded).get('result')?.get('protocolVersion')?.string ?? '';
  return agreed > protocolVersion
    ? withValue(recorded, ['result', 'protocolVersion'], JSON.stringify(protocolVersion))
    : recorded;
}

export function discoverReply(server: RecordedServer): string {
  const result = modernResult('server/discover', resultOf({ supportedVersions: [MODERN_REVISION] }, server));
  return (
    server.replies.modern ?? envelope({ result: withValue(result, ['_meta', META.serverInfo], server.serverInfo) })
  );
}
