/** One `conn` of an HTTP tap: a session, or as much of one client's stateless traffic as belongs together. */
import { asObject, asString, type JsonObject } from '../../../shared/json/value.ts';
import { createdTask, isLaterRound } from '../../../shared/protocol/calls.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import { META, MODERN_REVISION } from '../../../shared/protocol/revisions.ts';
import { fingerprint, RecentMap } from '../../../shared/recent-map.ts';

const REMEMBERED = 1000;

export const opensConnection = (message: Message | undefined): boolean =>
  message?.method === 'initialize' || message?.method === 'server/discover';

/** What a modern client says of itself in every request. A legacy one says nothing. */
function signatureOf({ body }: Message): string {
  const meta = asObject(body._meta);
  return [meta[META.protocolVersion], asObject(meta[META.clientInfo]).name].map(asString).join(' ');
}

const callOf = ({ method, body }: Message): string => `${method} ${asString(body.name) ?? asString(body.uri)}`;
const roundOf = (call: string, { requestState }: JsonObject): string =>
  fingerprint(`round ${call} ${asString(requestState)}`);

/** Names the earlier message that this one follows from, if it does. */
function clueOf(message: Message): string | undefined {
  const { type, id, body } = message;
  if (type === 'result' || type === 'error') return `asked ${id}`;
  if (typeof body.taskId === 'string') return `task ${body.taskId}`;
  if (message.method === 'notifications/initialized') return 'initialized';
  return isLaterRound(body) ? roundOf(callOf(message), body) : undefined;
}

export class Lane {
  isAnnounced = false;
  /** The server has answered something with a result. */
  isEstablished = false;
  /** It holds a stream that may yet turn out to be HTTP+SSE. */
  isListening = false;
  /** On HTTP+SSE, replies come on the stream and never in the response. */
  postPath: string | undefined;
  /** The client's open requests by id, each with what it calls. */
  readonly open = new RecentMap<string | undefined, string>(100 * REMEMBERED);
  /** The ids of those that will get no reply in their own response. They stay open, for a late one. */
  readonly stranded = new RecentMap<string | undefined, { text?: string; exchange: number }>(REMEMBERED);
  /** The exchange that each event came in, for a stream that is resumed. */
  readonly events = new RecentMap<unknown, number>(REMEMBERED);
  private readonly clues = new RecentMap<string | undefined, true>(REMEMBERED);
  private signature: string | undefined;
  private lastId = -1;

  constructor(
    readonly conn: number,
    readonly userAgent: string | undefined,
  ) {}

  get isModern(): boolean {
    return this.signature?.startsWith(MODERN_REVISION) ?? false;
  }

  get isIdle(): boolean {
    return !this.isListening && this.open.size <= this.stranded.size;
  }

  /** Whether the message can go here and still pair with its own reply. */
  admits(message: Message | undefined): boolean {
    if (message?.type !== 'request') return true;
    if (this.open.has(message.id)) return false;
    return opensConnection(message) || !this.isEstablished || this.signature === signatureOf(message);
  }

  /** How strongly the message points here. Identical clients can be told apart by nothing surer. */
  affinity(message: Message | undefined, sharesSocket: boolean): number {
    const cancels =
      message?.method === 'notifications/cancelled' && this.open.has(JSON.stringify(message.body.requestId));
    const id = Number(message?.id);
    const signs = [
      cancels || (message !== undefined && this.clues.has(clueOf(message))),
      this.isEstablished && !this.clues.has('initialized'),
      sharesSocket,
      id === this.lastId + 1,
      id > this.lastId,
    ];
    return signs.reduce((score, sign) => 2 * score + Number(sign), 0);
  }

  fromClient(message: Message): void {
    if (typeof message.body.taskId !== 'string') this.clues.delete(clueOf(message));
    if (message.type !== 'request') return;
    this.open.set(message.id, callOf(message));
    this.signature = signatureOf(message);
    this.lastId = Number(message.id);
  }

  /** `carried` is the request in whose response it came. An error there answers it, whatever its id. */
  fromServer({ type, id, body }: Message, carried: string | undefined): void {
    if (type === 'request') this.clues.set(`asked ${id}`, true);
    if (type !== 'result' && type !== 'error') return;
    const answered = type === 'error' && !this.open.has(id) ? carried : id;
    const call = this.open.get(answered) ?? '';
    this.open.delete(answered);
    this.stranded.delete(answered);
    if (type === 'error') return;
    this.isEstablished = true;
    const task = createdTask(body);
    if (task) this.clues.set(`task ${task.taskId}`, true);
    if (body.resultType === 'input_required') this.clues.set(roundOf(call, body), true);
    if (call.startsWith('initialize ')) this.clues.set('initialized', true);
  }
}
