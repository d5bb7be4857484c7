/** Opens a connection in either era, and finds out which one a server speaks. */
import { JsonSpan } from '../../../shared/json/span.ts';
import { asArray, asObject, asString, type JsonObject } from '../../../shared/json/value.ts';
import type { Member } from '../../../shared/json/write.ts';
import { capabilitiesFor } from '../../../shared/protocol/client-profile.ts';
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
import type { ClientSettings } from '../../../shared/servers/settings.ts';
import { Failure } from '../failure.ts';
import { adviceFor } from '../http/causes.ts';
import type { HttpTransport } from '../transports/http.ts';
import { VERSION } from '../version.ts';
import { within } from '../waiting.ts';
import type { Peer, Reply } from './peer.ts';

export interface Agreement {
  era: Era;
  identity: Identity;
  capabilities: JsonObject;
}

/** A slow server and a silent one look alike, so after this long `initialize` joins the probe. */
const PROBE_PATIENCE_MS = 3000;
/** Over HTTP a probe is all but always answered, so it is given longer. */
const HTTP_PROBE_PATIENCE_MS = 15_000;
/** A server that works on both requests at once may answer them in either order. */
const REORDER_GRACE_MS = 200;

function clientInfoOf({ name, version, recorded }: ClientSettings = {}): JsonObject {
  if (recorded?.info.name) return recorded.info;
  return name
    ? { name, version: version || VERSION }
    : { name: 'tapline', title: 'Tapline', version: version || VERSION };
}

/** What every request of the modern era carries in `_meta`. */
export function modernMeta(client: ClientSettings | undefined): Member[] {
  return [
    [META.protocolVersion, JSON.stringify(MODERN_REVISION)],
    [META.clientInfo, JSON.stringify(clientInfoOf(client))],
    [META.clientCapabilities, JSON.stringify(capabilitiesFor(client, MODERN_REVISION))],
  ];
}

/** The revisions that a modern server names. Undefined when the reply is not a modern one. */
function revisionsIn(reply: Reply): unknown[] | undefined {
  if (!reply.failed) return Array.isArray(reply.body.supportedVersions) ? reply.body.supportedVersions : undefined;
  return MODERN_ERROR_CODES.includes(reply.body.code) ? asArray(asObject(reply.body.data).supported) : undefined;
}

const acceptsModern = (reply: Reply): boolean =>
  !reply.failed && revisionsIn(reply)?.includes(MODERN_REVISION) === true;

function describeRefusal({ body, status = 0 }: Reply): string {
  return `${describeError(body)}${status >= 400 ? `, with HTTP ${status}. ${adviceFor(status)}`.trimEnd() : '.'}`;
}

export class Handshake {
  constructor(
    private readonly peer: Peer,
    private readonly client: ClientSettings | undefined,
    private readonly timeoutMs: number,
    private readonly http?: HttpTransport,
  ) {}

  async modern(): Promise<Agreement> {
    const reply = await this.probe();
    if (!acceptsModern(reply)) throw this.mismatch(reply, [MODERN_REVISION]);
    return this.agree('modern', reply);
  }

  /** Over HTTP, a refused POST leads on to HTTP+SSE. */
  async legacy(revision: string = LEGACY_REVISIONS[0]): Promise<Agreement> {
    const attempt = async (): Promise<Agreement> => this.finishLegacy(await this.initialize(revision));
    try {
      return await attempt();
    } catch (refused) {
      if (!this.http || !(refused instanceof Failure) || !refused.suggestsOtherTransport) throw refused;
      await this.http.useEventStream(Math.min(this.timeoutMs, PROBE_PATIENCE_MS)).catch((second: unknown) => {
        if (!(second instanceof Failure) || second.stage !== 'http') throw second;
        throw new Failure('handshake', refused.message, [
          ...refused.evidence,
          ['HTTP+SSE was tried too', second.message],
        ]);
      });
      return attempt();
    }
  }

  async eitherOverHttp(): Promise<Agreement> {
    const reply = await this.probe(Math.min(HTTP_PROBE_PATIENCE_MS, this.timeoutMs / 2)).catch((error: unknown) => {
      if (!(error instanceof Failure && (error.stage === 'http' || error.stage === 'timeout'))) throw error;
    });
    return reply ? this.afterProbe(reply) : this.legacy();
  }

  /**
   * Probes, and falls back to `initialize`. Gives 'slow-start' for a modern server that was merely slow
   * and has now accepted `initialize` too, which ties that process to the legacy era.
   */
  async eitherOverStdio(knownModern: boolean): Promise<Agreement | 'slow-start'> {
    const probe = this.probe();
    const early = await (knownModern ? probe : within(Math.min(PROBE_PATIENCE_MS, this.timeoutMs / 2), probe));
    if (early) return this.afterProbe(early);

    const lateProbe = probe.catch(() => undefined);
    const initialized = await this.initialize(LEGACY_REVISIONS[0]).catch((error: unknown) => {
      if (error instanceof Failure && error.stage === 'timeout')
        error.evidence.push([
          'The probe',
          `It got no answer either. If it upset the server, pin the protocol to ${LEGACY_REVISIONS[0]}.`,
        ]);
      throw error;
    });
    const late = await within(initialized.failed ? PROBE_PATIENCE_MS : REORDER_GRACE_MS, lateProbe);
    this.peer.abandonHandshake();
    if (late && acceptsModern(late)) return initialized.failed ? this.agree('modern', late) : 'slow-start';
    return this.finishLegacy(initialized);
  }

  private probe(patienceMs?: number): Promise<Reply> {
    return this.peer.request('server/discover', undefined, {
      meta: modernMeta(this.client),
      isHandshake: true,
      timeoutMs: patienceMs,
      isAttempt: patienceMs !== undefined,
    });
  }

  private initialize(protocolVersion: string): Promise<Reply> {
    const params = {
      protocolVersion,
      capabilities: capabilitiesFor(this.client, protocolVersion),
      clientInfo: clientInfoOf(this.client),
    };
    return this.peer.request('initialize', JSON.stringify(params), { isHandshake: true });
  }

  private async afterProbe(reply: Reply): Promise<Agreement> {
    if (acceptsModern(reply)) return this.agree('modern', reply);
    const theirs = revisionsIn(reply);
    // A server in the middle of an upgrade may refuse a revision that it lists.
    if (theirs?.includes(MODERN_REVISION)) return this.modern();
    const shared = theirs ? LEGACY_REVISIONS.find((revision) => theirs.includes(revision)) : LEGACY_REVISIONS[0];
    if (!shared) throw this.mismatch(reply, REVISIONS);
    return this.legacy(shared);
  }

  private finishLegacy(reply: Reply): Agreement {
    if (reply.failed) {
      const supported = asArray(asObject(reply.body.data).supported).join(', ');
      const message = `The server refused initialize: ${describeRefusal(reply)}${supported && ` It supports ${supported}.`}`;
      throw Object.assign(new Failure('handshake', message, this.peer.recentOutput()), {
        status: revisionsIn(reply) ? undefined : reply.status,
      });
    }
    const agreement = this.agree('legacy', reply);
    this.peer.notify('notifications/initialized');
    return agreement;
  }

  private agree(era: Era, reply: Reply): Agreement {
    this.http?.agreeOn(era === 'modern' ? MODERN_REVISION : asString(reply.body.protocolVersion));
    return {
      era,
      capabilities: asObject(reply.body.capabilities),
      identity: identityOf(JsonSpan.of(reply.request), reply.span()),
    };
  }

  private mismatch(reply: Reply, ours: readonly string[]): Failure {
    const theirs = revisionsIn(reply);
    const answer = reply.failed ? describeRefusal(reply) : 'a result without supportedVersions.';
    const message =
      theirs?.length && !theirs.includes(MODERN_REVISION)
        ? `The server supports ${theirs.map((name) => JSON.stringify(name)).join(', ')}, and Tapline offered ${ours.join(', ')}.`
        : `The server answered server/discover with ${answer}${theirs ? '' : ` It does not seem to speak ${MODERN_REVISION}: set the protocol to auto.`}`;
    return new Failure('handshake', message, this.peer.recentOutput());
  }
}
