/** Opens a connection in either era, and finds out which one a server speaks. */
import { setTimeout as sleep } from 'node:timers/promises';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asArray, asObject, type JsonObject } from '../../../shared/json/value.ts';
import type { Member } from '../../../shared/json/write.ts';
import { type Identity, identityOf } from '../../../shared/protocol/identity.ts';
import { describeError } from '../../../shared/protocol/message.ts';
import {
  type Era,
  LEGACY_REVISIONS,
  META,
  MODERN_ERROR_CODES,
  MODERN_REVISION,
  REVISIONS,
} from '../../../shared/protocol/revisions.ts';
import { Failure } from '../failure.ts';
import { VERSION } from '../version.ts';
import type { Peer, Reply } from './peer.ts';

export interface Agreement {
  era: Era;
  identity: Identity;
  capabilities: JsonObject;
  /** What each later request carries in `_meta`. */
  meta: Member[];
}

/** A slow server and a silent one look alike, so after this long `initialize` joins the probe. */
const PROBE_PATIENCE_MS = 3000;
/** A server that works on both requests at once may answer them in either order. */
const REORDER_GRACE_MS = 200;

const CLIENT_INFO = { name: 'tapline', title: 'Tapline', version: VERSION };

const MODERN_META: Member[] = [
  [META.protocolVersion, JSON.stringify(MODERN_REVISION)],
  [META.clientInfo, JSON.stringify(CLIENT_INFO)],
  [META.clientCapabilities, '{}'],
];

function agree(era: Era, reply: Reply): Agreement {
  const capabilities = asObject(reply.body.capabilities);
  // A modern server sends no logs unless each request asks for them.
  const logs: Member[] = capabilities.logging ? [[META.logLevel, '"debug"']] : [];
  return {
    era,
    capabilities,
    identity: identityOf(JsonSpan.of(reply.request), reply.span()),
    meta: era === 'modern' ? [...MODERN_META, ...logs] : [],
  };
}

function refusal(peer: Peer, message: string): Failure {
  return new Failure('handshake', message, peer.recentOutput());
}

const sendProbe = (peer: Peer): Promise<Reply> =>
  peer.request('server/discover', undefined, { meta: MODERN_META, isHandshake: true });

function sendInitialize(peer: Peer, protocolVersion: string): Promise<Reply> {
  return peer.request('initialize', JSON.stringify({ protocolVersion, capabilities: {}, clientInfo: CLIENT_INFO }), {
    isHandshake: true,
  });
}

/** The revisions that a modern server names. Undefined when the reply is not a modern one. */
function revisionsIn(reply: Reply): unknown[] | undefined {
  if (!reply.failed) return Array.isArray(reply.body.supportedVersions) ? reply.body.supportedVersions : undefined;
  return MODERN_ERROR_CODES.includes(reply.body.code) ? asArray(asObject(reply.body.data).supported) : undefined;
}

const acceptsModern = (reply: Reply): boolean =>
  !reply.failed && revisionsIn(reply)?.includes(MODERN_REVISION) === true;

function mismatch(peer: Peer, reply: Reply, ours: readonly string[]): Failure {
  const theirs = revisionsIn(reply);
  if (theirs?.length && !theirs.includes(MODERN_REVISION)) {
    return refusal(
      peer,
      `The server supports ${theirs.map((name) => JSON.stringify(name)).join(', ')}, and Tapline offered ${ours.join(', ')}.`,
    );
  }
  const answer = reply.failed ? describeError(reply.body) : 'a result without supportedVersions';
  return refusal(
    peer,
    `The server answered server/discover with ${answer}.${theirs ? '' : ` It does not seem to speak ${MODERN_REVISION}: set the protocol to auto.`}`,
  );
}

function finishLegacy(peer: Peer, reply: Reply): Agreement {
  if (reply.failed) {
    const supported = asArray(asObject(reply.body.data).supported).join(', ');
    throw refusal(
      peer,
      `The server refused initialize: ${describeError(reply.body)}.${supported && ` It supports ${supported}.`}`,
    );
  }
  peer.notify('notifications/initialized');
  return agree('legacy', reply);
}

export async function openLegacy(peer: Peer, revision: string = LEGACY_REVISIONS[0]): Promise<Agreement> {
  return finishLegacy(peer, await sendInitialize(peer, revision));
}

export async function openModern(peer: Peer): Promise<Agreement> {
  const reply = await sendProbe(peer);
  if (!acceptsModern(reply)) throw mismatch(peer, reply, [MODERN_REVISION]);
  return agree('modern', reply);
}

function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return Promise.race([promise, sleep(ms, undefined, { ref: false })]);
}

/**
 * Probes, and falls back to `initialize`. Gives 'slow-start' for a modern server that was merely slow
 * and has now accepted `initialize` too, which ties that process to the legacy era.
 */
export async function openEither(
  peer: Peer,
  timeoutMs: number,
  knownModern: boolean,
): Promise<Agreement | 'slow-start'> {
  const probe = sendProbe(peer);
  const early = await (knownModern ? probe : within(Math.min(PROBE_PATIENCE_MS, timeoutMs / 2), probe));
  if (early) {
    if (acceptsModern(early)) return agree('modern', early);
    const theirs = revisionsIn(early);
    const shared = theirs ? LEGACY_REVISIONS.find((revision) => theirs.includes(revision)) : LEGACY_REVISIONS[0];
    if (!shared) throw mismatch(peer, early, REVISIONS);
    return openLegacy(peer, shared);
  }

  const lateProbe = probe.catch(() => undefined);
  const initialized = await sendInitialize(peer, LEGACY_REVISIONS[0]);
  const late = await within(initialized.failed ? PROBE_PATIENCE_MS : REORDER_GRACE_MS, lateProbe);
  peer.abandonHandshake();
  if (late && acceptsModern(late)) return initialized.failed ? agree('modern', late) : 'slow-start';
  return finishLegacy(peer, initialized);
}
