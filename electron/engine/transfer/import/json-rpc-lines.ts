import { opposite } from '../../../../shared/capture/pairing.ts';
/** Bare messages, one a line. Who sent each is told from its method, or from the request that it answers. */
import type { CaptureRecord, Side } from '../../../../shared/capture/record.ts';
import { JsonSpan } from '../../../../shared/json/span.ts';
import { asObject } from '../../../../shared/json/value.ts';
import { type Message, parseFrame } from '../../../../shared/protocol/message.ts';
import type { SourceFile } from './source-file.ts';
import { Findings, frameAt, type Reading, UNTIMED } from './source.ts';

const SERVER_REQUEST = /^(?:sampling|elicitation|roots)\//;
const CLIENT_NOTIFICATION = /^notifications\/(?:initialized$|roots\/)/;

class Directions {
  conn = 1;
  private hasInitialized = false;
  /** The requests that wait for a reply, by id, oldest first. */
  private readonly open = new Map<string | undefined, { from: Side; method: string; token?: string }[]>();
  private readonly tokenHolders = new Map<string | undefined, Side>();

  senderOf(message: Message): Side {
    if (message.type === 'request') return this.ofRequest(message);
    return message.type === 'notification' ? this.ofNotification(message) : this.ofReply(message);
  }

  private ofRequest({ id, method = '', body }: Message): Side {
    if (method === 'initialize') {
      if (this.hasInitialized) this.conn++;
      this.hasInitialized = true;
      this.open.clear();
    }
    const waiting = this.open.get(id) ?? [];
    // Either side may ping, but neither uses an id that it still waits on.
    const from =
      SERVER_REQUEST.test(method) || (method === 'ping' && waiting[0]?.from === 'client') ? 'server' : 'client';
    const token = JSON.stringify(asObject(body._meta).progressToken);
    if (token !== undefined) this.tokenHolders.set(token, from);
    this.open.set(id, [...waiting.slice(-7), { from, method, token }]);
    return from;
  }

  private ofNotification({ method = '', body }: Message): Side {
    if (method === 'notifications/cancelled')
      return this.open.get(JSON.stringify(body.requestId))?.at(-1)?.from ?? 'client';
    if (method === 'notifications/progress')
      return opposite(this.tokenHolders.get(JSON.stringify(body.progressToken)) ?? 'client');
    return CLIENT_NOTIFICATION.test(method) ? 'client' : 'server';
  }

  /** When both sides wait on one id, the shape of a result decides. Failing that, the inner request ends first. */
  private ofReply({ id, type, body }: Message): Side {
    const waiting = this.open.get(id) ?? [];
    const answersServer = 'roots' in body || 'action' in body || 'model' in body;
    const isTelling = type === 'result' && Object.keys(body).length > 0;
    const request =
      waiting.findLast(
        ({ method }) => !isTelling || (method !== 'ping' && SERVER_REQUEST.test(method) === answersServer),
      ) ?? waiting.at(-1);
    if (!request) return answersServer ? 'client' : 'server';
    waiting.splice(waiting.indexOf(request), 1);
    if (waiting.length === 0) this.open.delete(id);
    this.tokenHolders.delete(request.token);
    return opposite(request.from);
  }
}

function* recordsOf(file: SourceFile, findings: Findings): Generator<CaptureRecord> {
  const directions = new Directions();
  for (const { place, text } of file.dataLines()) {
    const messages = parseFrame(text)?.messages;
    if (!messages?.some(({ type }) => type !== 'invalid')) {
      yield findings.skip(place, messages ? 'it is not JSON-RPC' : 'it is not JSON', text, UNTIMED);
      continue;
    }
    const sent = messages.map((message) => ({ from: directions.senderOf(message), conn: directions.conn }));
    // A list that has both sides in it is a whole conversation, and no batch.
    const isMixed = sent.some(({ from }) => from !== sent[0]!.from);
    const texts = isMixed ? JsonSpan.of(text).items.map(({ raw }) => raw) : [text.trim()];
    for (const [index, raw] of texts.entries()) yield frameAt(UNTIMED, sent[index]!.conn, sent[index]!.from, raw);
  }
}

export const importJsonRpcLines = (file: SourceFile) => (): Reading => {
  const findings = new Findings('times', 'stderr', 'the server’s command or URL');
  findings.notes.add('Who sent each message is inferred, and every duration reads as zero.');
  return { findings, records: recordsOf(file, findings) };
};
