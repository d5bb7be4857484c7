/** Follows each progress token from its request to its reply. */
import { asObject, type JsonObject } from '../../json/value.ts';
import { createdTask } from '../../protocol/calls.ts';
import { RecentMap } from '../../recent-map.ts';
import type { Found, Observer } from '../rule.ts';
import { WIRE } from './rules.ts';
import { isRequest, metaOf, quote } from './watch.ts';

interface Operation {
  requestId: unknown;
  tool?: string;
  progress?: number;
}

type Fault = Found & { rule: 'progress-token' | 'progress-value' | 'progress-after-reply' };

const isToken = (token: unknown): boolean => typeof token === 'string' || typeof token === 'number';

/** The tokens that one side gave out. */
class Tokens {
  /** A request too large to read may have given a token. */
  mayHaveMissed: boolean = false;
  private readonly open: RecentMap<unknown, Operation> = new RecentMap(10_000);
  private readonly finished: RecentMap<unknown, Operation> = new RecentMap(1000);

  begin(request: JsonObject, tool: string | undefined): void {
    const token = metaOf(request).progressToken;
    if (isToken(token)) this.open.set(token, { requestId: request.id, tool });
  }

  end(request: JsonObject): void {
    const token = metaOf(request).progressToken;
    const operation = this.open.get(token);
    if (!operation || operation.requestId !== request.id) return;
    this.open.delete(token);
    this.finished.set(token, operation);
  }

  advance({ progressToken: token, progress }: JsonObject): Fault | undefined {
    const operation = this.open.get(token);
    if (!operation) return this.strayFault(token);
    const { progress: last, tool } = operation;
    const isNumber = typeof progress === 'number';
    if (isNumber) operation.progress = progress;
    if (isNumber && (last === undefined || progress > last)) return undefined;
    const message = isNumber ? `progress ${progress} after ${last}` : `progress ${quote(progress)}, which is no number`;
    return { rule: 'progress-value', message, pointer: '/params/progress', tool };
  }

  private strayFault(token: unknown): Fault | undefined {
    const pointer = '/params/progressToken';
    const finished = this.finished.get(token);
    const subject = `progress for the token ${quote(token)}`;
    if (finished)
      return { rule: 'progress-after-reply', message: `${subject} after its reply`, pointer, tool: finished.tool };
    if (this.mayHaveMissed || this.open.hasForgotten) return undefined;
    return { rule: 'progress-token', message: `${subject}, which no open request gave`, pointer };
  }
}

export const watchProgress: Observer = ({ report }) => {
  const ofClient = new Tokens();
  const ofServer = new Tokens();
  return ({ record, message, request, tool }) => {
    if (record.kind !== 'frame') return;
    const isServer = record.from === 'server';
    const own = isServer ? ofServer : ofClient;
    const peers = isServer ? ofClient : ofServer;
    if (!message) own.mayHaveMissed = true;
    else if (request) {
      // A task goes on reporting progress after the reply that created it.
      if (!createdTask(asObject(message.result))) peers.end(request);
    } else if (isRequest(message)) own.begin(message, tool);
    else if (message.method === 'notifications/progress') {
      const fault = peers.advance(asObject(message.params));
      if (!fault) return;
      const { rule, ...found } = fault;
      report(WIRE[isServer ? rule : 'client-progress'], {
        ...found,
        message: `The ${record.from} sent ${found.message}.`,
      });
    }
  };
};
