/** A server's sampling request as a request to the model, and the model's reply as a draft of the answer. */
import { JsonSpan } from '../json/span.ts';
import { isObject, tryParse } from '../json/value.ts';
import { compact } from '../json/write.ts';
import { blocksIn, type SampledReply } from '../protocol/asks.ts';
import { toolOf } from '../rules/tool.ts';
import { isCutOff, type ModelReply, type ModelRequest, type Part, partsOf, textIn } from './conversation.ts';
import { Given, type Mask } from './given.ts';
import type { ModelSettings } from './settings.ts';
import { modelNames } from './tool-names.ts';

const MAX_PARAMS_LENGTH = 10_000_000;

export class SamplingRequest {
  readonly request: ModelRequest;
  /** The server's name for each tool, in the order of the request's. */
  readonly toolNames: string[];
  readonly omissions = new Set<string>();

  constructor(
    params: string,
    private readonly settings: ModelSettings,
    private readonly mask: Mask,
  ) {
    if (params.length > MAX_PARAMS_LENGTH) throw new Error('This request is over 10 MB, so no model is asked.');
    const span = JsonSpan.of(params);
    const offered = (span.get('tools')?.items ?? []).map(({ raw }, index) => toolOf(raw, index));
    this.toolNames = offered.map(({ name }) => name);
    const names = modelNames(this.toolNames.map((tool) => ({ serverName: '', tool })));
    const mode = offered.length > 0 ? span.get('toolChoice')?.get('mode')?.string : undefined;
    const stops = (span.get('stopSequences')?.items ?? []).flatMap(({ string }) => string ?? []);
    const asked = Math.floor(Number(span.get('maxTokens')?.raw));
    this.request = {
      system: mask(span.get('systemPrompt')?.string ?? ''),
      messages: (span.get('messages')?.items ?? []).map((message) => ({
        role: message.get('role')?.string === 'assistant' ? 'assistant' : 'user',
        parts: blocksIn(message).flatMap((block) => this.partsOf(block, names)),
      })),
      tools: offered.map((tool, index) => Object.assign(tool, { name: names[index]! })),
      maxTokens: asked > 0 ? Math.min(asked, settings.maxTokens) : settings.maxTokens,
      toolChoice: mode === 'required' || mode === 'none' ? mode : undefined,
      stopSequences: stops.length > 0 ? stops : undefined,
    };
  }

  draftOf({ parts, stopReason }: ModelReply): SampledReply {
    const calls = partsOf(parts, 'use').map(({ id, name, json }) => {
      const tool = this.toolNames[this.request.tools.findIndex((one) => one.name === name)];
      if (tool === undefined) throw new Error('The model picked a tool that the server did not offer. Draft again.');
      if (isObject(tryParse(json))) return { id, name: tool, json: compact(json) };
      const cause = isCutOff(stopReason) ? `cut off at ${this.request.maxTokens} tokens` : 'not a JSON object';
      throw new Error(`The model's arguments were ${cause}. Draft again, or answer by hand.`);
    });
    return {
      text: textIn(parts),
      calls,
      model: this.settings.model,
      stopReason: isCutOff(stopReason) ? 'maxTokens' : stopReason === 'stop_sequence' ? 'stopSequence' : 'endTurn',
    };
  }

  private partsOf(block: JsonSpan, names: string[]): Part[] {
    const given = new Given(this.mask, this.settings.seesImages, MAX_PARAMS_LENGTH);
    const field = (key: string): string => block.get(key)?.string ?? '';
    if (field('type') === 'tool_use') {
      const name = names[this.toolNames.indexOf(field('name'))] ?? field('name');
      return [{ type: 'use', id: field('id'), name, json: block.get('input')?.raw ?? '{}' }];
    }
    const isResult = field('type') === 'tool_result';
    const { content, omissions } = isResult ? given.result(block) : given.block(block);
    for (const omission of omissions) this.omissions.add(omission);
    if (!isResult) return content;
    const isError = block.get('isError')?.raw === 'true';
    return [{ type: 'result', id: field('toolUseId'), content, isError }];
  }
}
