/** Carries one call of the model's to its server. Whatever happens, the model gets a result for it. */
import { isCutOff, isRefused, type ToolResult, type ToolUse } from '../../../shared/agent/conversation.ts';
import { Given, type Mask, maskedStart } from '../../../shared/agent/given.ts';
import type { CallEntry } from '../../../shared/api/agent.ts';
import { clip, messageOf } from '../../../shared/format.ts';
import { syntaxProblem } from '../../../shared/json/value.ts';
import { compact } from '../../../shared/json/write.ts';
import { callParams, isReadOnlyTool } from '../../../shared/protocol/calls.ts';
import type { Verdict } from '../../../shared/schema/validate.ts';
import { Call } from '../client/call.ts';
import type { Reply } from '../client/peer.ts';
import { aborted } from '../waiting.ts';
import type { Offer } from './offers.ts';
import type { Line } from './transcript.ts';

const SHOWN_LENGTH = 4000;

export interface CallSetting {
  signal: AbortSignal;
  mask: Mask;
  seesImages: boolean;
  stopReason: string | undefined;
  validate(schema: string, json: string): Promise<Verdict>;
  /** Settles with the user's decision on that entry. */
  approval(entry: number): Promise<boolean>;
}

function flawOf({ json }: ToolUse, stopReason: string | undefined): string | undefined {
  if (isRefused(stopReason)) return `the turn ended with ${stopReason}`;
  const problem = syntaxProblem(json);
  if (!problem) return json.trimStart().startsWith('{') ? undefined : 'its arguments are not a JSON object';
  return isCutOff(stopReason)
    ? 'its arguments were cut off by the limit on tokens'
    : `its arguments are not valid JSON (${problem}): ${clip(json, 500)}`;
}

export class ToolCall {
  private readonly given: Given;

  constructor(
    private readonly use: ToolUse,
    private readonly offer: Offer | undefined,
    private readonly line: Line<CallEntry>,
    private readonly setting: CallSetting,
  ) {
    this.given = new Given(setting.mask, setting.seesImages);
  }

  async run(): Promise<ToolResult> {
    const state = await this.attempt().catch((error: unknown) => this.failed(error));
    const { content, omissions } = this.given;
    const given = content.map((part) => (part.type === 'text' ? part.text : `[${part.mimeType}, passed as an image]`));
    this.line.update({ state, given: given.join('\n\n'), omissions: [...omissions] });
    return { type: 'result', id: this.use.id, content, isError: state !== 'ok' };
  }

  private async attempt(): Promise<CallEntry['state']> {
    const { use, offer, line, setting } = this;
    if (!offer) throw new Error(`there is no tool named ${use.name}.`);
    const flaw = flawOf(use, setting.stopReason);
    if (flaw) throw new Error(`${flaw}.`);
    const json = compact(use.json);
    const schema = offer.definition.get('inputSchema')?.raw;
    if (schema) line.update({ verdict: await this.unlessStopped(setting.validate(schema, json)) });

    let { connection } = await this.unlessStopped(offer.server.connected());
    // The server may have changed its mind since it was listed.
    if (!offer.shown.isReadOnly || !isReadOnlyTool(connection.tools.find(offer.ownName))) {
      line.update({ state: 'needs approval' });
      if (!(await this.unlessStopped(setting.approval(line.index)))) {
        this.given.text('The user denied this call, so it was not made.');
        return 'denied';
      }
      line.update({ state: 'running' });
      ({ connection } = await this.unlessStopped(offer.server.connected()));
    }
    const { capture } = offer.server.entry;
    // Placeholders are not filled in: text that a model has read could make it ask for a secret.
    const call = new Call(connection, 'tools/call', callParams(offer.ownName, json), {
      task: 'required',
      signal: setting.signal,
      onProgress: () => {},
      onSent: (_, t) => line.update({ place: { capture: capture!, t } }),
    });
    return this.received(await this.unlessStopped(call.run()));
  }

  private received(reply: Reply): CallEntry['state'] {
    const value = reply.value();
    this.line.update({ reply: maskedStart(value.raw, SHOWN_LENGTH, this.setting.mask).text });
    if (reply.failed) {
      this.given.text(`The server answered with a JSON-RPC error: ${value.raw}`);
      return 'error';
    }
    this.given.result(value);
    return value.get('isError')?.raw === 'true' ? 'tool error' : 'ok';
  }

  private failed(error: unknown): CallEntry['state'] {
    const isSent = this.line.entry.place !== undefined;
    const { aborted: isStopped } = this.setting.signal;
    const reason = isStopped ? 'the user stopped the run.' : messageOf(error);
    this.given.text(`${isSent ? 'The call was sent, but has no result' : 'The call was not made'}: ${reason}`);
    if (isStopped) return 'cancelled';
    return isSent ? 'no reply' : 'not sent';
  }

  private unlessStopped<T>(work: Promise<T>): Promise<T> {
    return Promise.race([aborted(this.setting.signal), work]);
  }
}
