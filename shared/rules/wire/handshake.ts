/** Who may send a request, and when. */
import { asObject } from '../../json/value.ts';
import { eraOf, LEGACY_REVISIONS } from '../../protocol/revisions.ts';
import type { Observer } from '../rule.ts';
import { WIRE } from './rules.ts';
import { answerOf, isModern, isRequest, quote } from './watch.ts';

const AWAITED = {
  unopened: 'before initialize',
  asked: 'before initialize had a result',
  answered: 'before notifications/initialized',
} as const;

export const watchHandshake: Observer = ({ report }) => {
  let stage: keyof typeof AWAITED | 'ready' = 'unopened';
  let hasBlamedClient = false;
  return (seen) => {
    const { record, message, request } = seen;
    // A tap that joins a conversation has not seen its handshake.
    if (record.event === 'connect' && asObject(record.data).joined) stage = 'ready';
    if (!message) return;
    if (request?.method === 'initialize') {
      const result = answerOf(seen)?.result;
      if (result && stage === 'asked') stage = 'answered';
      const revision = result?.protocolVersion;
      if (typeof revision === 'string' && !LEGACY_REVISIONS.some((known) => known === revision))
        report(WIRE['unknown-revision'], {
          message: `The server answered initialize with ${quote(revision)}. A host that does not know it disconnects.`,
          pointer: '/result/protocolVersion',
        });
      return;
    }
    const { method } = message;
    if (record.from === 'client' && method === 'notifications/initialized') stage = 'ready';
    if (!isRequest(message)) return;
    if (record.from === 'server') {
      if (isModern(seen))
        report(WIRE['server-request'], {
          message: `The server sent the request ${quote(method)}.`,
          pointer: '/method',
        });
      else if (stage !== 'ready' && method !== 'ping')
        report(WIRE['server-before-handshake'], { message: `The server sent ${quote(method)} ${AWAITED[stage]}.` });
    } else if (method === 'initialize') {
      if (stage !== 'ready') stage = 'asked';
    } else if (stage !== 'ready' && !hasBlamedClient && method !== 'ping' && method !== 'server/discover') {
      if (isModern(seen) || eraOf(message.params) === 'modern') return;
      hasBlamedClient = true;
      report(WIRE['client-before-handshake'], { message: `The client sent ${quote(method)} ${AWAITED[stage]}.` });
    }
  };
};
