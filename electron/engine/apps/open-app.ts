/** An app that is on screen. It is tied to the one connection that it was read from. */
import type { AppAnswer, AppRequest } from '../../../shared/api/apps.ts';
import { isVisibleTo, MAX_APP_LENGTH } from '../../../shared/apps/extension.ts';
import { formatBytes, oneLine } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { membersOf, objectOf } from '../../../shared/json/write.ts';
import { isReadOnlyTool } from '../../../shared/protocol/calls.ts';
import { INVALID_PARAMS } from '../../../shared/protocol/revisions.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import { Call } from '../client/call.ts';
import type { Connection } from '../client/connection.ts';

/** `_meta`, tasks and answers to the server's questions are the client's to send, and not an app's. */
const FORWARDED = new Set(['name', 'arguments', 'uri', 'cursor']);
const MAX_IN_FLIGHT = 100;
/** A longer message would hold up the main thread while it is masked. */
const MAX_RECORDED_LENGTH = 1_000_000;

const refusal = (message: string): AppAnswer => ({ error: JSON.stringify({ code: INVALID_PARAMS, message }) });

export class OpenApp {
  private readonly calls = new Map<number, AbortController>();

  constructor(
    private readonly connection: Connection,
    private readonly masker: Masker,
    private readonly uri: string,
  ) {}

  record(heading: string, json: string | null): void {
    const { connection, masker, uri } = this;
    // Masked before it is cut, so that no part of a secret is left.
    let text = oneLine(masker.text(heading), 500);
    if (json !== null)
      text +=
        json.length > MAX_RECORDED_LENGTH
          ? ` (${formatBytes(json.length)}, too long to record)`
          : `\n${masker.json(json)}`;
    connection.event('app', text, { uri });
  }

  async request({ key, method, params, isApproved }: AppRequest): Promise<AppAnswer> {
    const forwarded = objectOf(new Map(membersOf(params).filter(([name]) => FORWARDED.has(name))));
    if (method === 'tools/call') {
      const name = JsonSpan.of(forwarded).get('name')?.string ?? '';
      const tool = this.connection.tools.find(name);
      if (!tool) return refusal(`The app's server lists no tool named ${name}.`);
      if (!isVisibleTo('app', JSON.parse(tool.raw)))
        return refusal(`An app may not call ${name}: its _meta.ui.visibility does not include "app".`);
      if (!isApproved && !isReadOnlyTool(tool)) return { needsApproval: true };
    }
    if (this.calls.size >= MAX_IN_FLIGHT) return refusal(`The app already waits for ${MAX_IN_FLIGHT} replies.`);
    const abort = new AbortController();
    this.calls.set(key, abort);
    const reply = await new Call(this.connection, method, forwarded, { task: 'required', signal: abort.signal })
      .run()
      .finally(() => this.calls.delete(key));
    const { raw } = reply.value();
    if (raw.length > MAX_APP_LENGTH)
      return refusal(`The reply is over ${formatBytes(MAX_APP_LENGTH)}, which is the most that an app is given.`);
    return reply.failed ? { error: raw } : { result: raw };
  }

  cancel(key: number): void {
    this.calls.get(key)?.abort();
  }

  close(): void {
    for (const call of this.calls.values()) call.abort();
  }
}
