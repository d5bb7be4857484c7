/** A conversation, and the loop that carries it on: a turn of the model's, then its calls, until it has none. */
import { setMaxListeners } from 'node:events';
import {
  describeUsage,
  type Message,
  type ModelReply,
  type Part,
  partsOf,
  textIn,
} from '../../../shared/agent/conversation.ts';
import type { ModelSettings } from '../../../shared/agent/settings.ts';
import type { AgentEntry, AgentRunState, CallEntry, TurnEntry } from '../../../shared/api/agent.ts';
import { messageOf, oneLine, plural } from '../../../shared/format.ts';
import type { Tool } from '../../../shared/rules/rule.ts';
import { toolOf } from '../../../shared/rules/tool.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import type { ManagedServer } from '../servers/managed-server.ts';
import type { Model } from './model.ts';
import type { Offer } from './offers.ts';
import { type CallSetting, ToolCall } from './tool-call.ts';
import { Transcript } from './transcript.ts';

/** What one message of the user's is answered with. */
export interface Cast {
  model: Model;
  settings: ModelSettings;
  servers: ManagedServer[];
  offers: Offer[];
}

const maskersOf = ({ model, servers }: Cast): Masker[] => [model.masker, ...servers.map(({ record }) => record.masker)];

export class AgentRun {
  private readonly transcript: Transcript;
  private readonly messages: Message[] = [];
  private readonly decisions = new Map<number, (isApproved: boolean) => void>();
  /** Of the model, and of each server that has taken part. */
  private readonly maskers = new Set<Masker>();
  private running: AbortController | undefined;
  private turns = 0;

  constructor(
    changed: () => void,
    private readonly validate: CallSetting['validate'],
  ) {
    this.transcript = new Transcript(changed);
  }

  stateAfter(revision: number): AgentRunState {
    const { changed, ...rest } = this.transcript.after(revision);
    return {
      ...rest,
      // Masked here, and not with each piece of a stream.
      changed: changed.map(([index, entry]) => [index, this.maskedEntry(entry)]),
      isRunning: this.running !== undefined,
      canContinue: !this.running && this.messages.at(-1)?.role === 'user',
    };
  }

  start(prompt: string, cast: Cast): void {
    if (this.running) throw new Error('The model is still at work. Wait for it, or stop it.');
    if (prompt.trim()) {
      const json = maskersOf(cast).reduce((so, masker) => masker.typed(so), JSON.stringify(prompt));
      const text = JSON.parse(json) as string;
      this.tell([{ type: 'text', text }]);
      this.transcript.add({ kind: 'prompt', text });
    }
    if (this.messages.at(-1)?.role !== 'user') throw new Error('Type a message for the model first.');
    const { signal } = (this.running = new AbortController());
    setMaxListeners(0, signal);
    void this.loop(cast, signal)
      .catch((error: unknown) => this.transcript.add({ kind: 'notice', text: `The run failed: ${messageOf(error)}` }))
      .finally(() => {
        this.running = undefined;
        this.decisions.clear();
        this.transcript.changed();
      });
  }

  decide(entry: number, isApproved: boolean): void {
    this.decisions.get(entry)?.(isApproved);
  }

  stop(): void {
    this.running?.abort();
  }

  private async loop(cast: Cast, signal: AbortSignal): Promise<void> {
    const { settings, offers } = cast;
    for (const masker of maskersOf(cast)) this.maskers.add(masker);
    const tools = offers.map(({ definition, shown }, index) => {
      const masked = maskersOf(cast).reduce((json, masker) => masker.json(json), definition.raw);
      return Object.assign(toolOf(masked, index), { name: shown.name });
    });
    for (let turns = 0; turns < settings.maxTurns; turns++) {
      const reply = await this.turn(cast, tools, signal);
      const uses = partsOf(reply?.parts ?? [], 'use');
      // The APIs refuse a message with nothing in it.
      if (uses.length > 0 || textIn(reply?.parts ?? []).trim())
        this.messages.push({ role: 'assistant', parts: reply!.parts });
      if (uses.length === 0) return;
      const setting: CallSetting = {
        signal,
        // Asked for each time, since a server may restart with other secrets.
        mask: (text) =>
          [...new Set([...this.maskers, ...maskersOf(cast)])].reduce((so, masker) => masker.text(so), text),
        seesImages: settings.seesImages,
        stopReason: reply!.stopReason,
        validate: this.validate,
        approval: (entry) => new Promise((resolve) => this.decisions.set(entry, resolve)),
      };
      const calls = uses.map((use) => {
        const { name, json } = use;
        const offer = offers.find(({ shown }) => shown.name === name);
        const line = this.transcript.add<CallEntry>({ kind: 'call', name, json, tool: offer?.shown, state: 'running' });
        return new ToolCall(use, offer, line, setting).run();
      });
      this.tell(await Promise.all(calls));
      if (signal.aborted) return;
    }
    const text = `Stopped at the cap of ${plural(settings.maxTurns, 'turn')}. The model has not seen the last results.`;
    this.transcript.add({ kind: 'notice', text });
  }

  /** A turn that does not finish is shown, and is no part of the conversation. */
  private async turn(
    { model, settings, servers, offers }: Cast,
    tools: Tool[],
    signal: AbortSignal,
  ): Promise<ModelReply | undefined> {
    const { model: name, system, maxTokens } = settings;
    const { entry, update } = this.transcript.add<TurnEntry>({
      kind: 'turn',
      number: ++this.turns,
      model: name,
      state: 'streaming',
      text: '',
      thinking: '',
      waits: [],
    });
    const grew = ({ parts, usage, stopReason }: ModelReply): void => {
      const picking = partsOf(parts, 'use').at(-1)?.name;
      update({ text: textIn(parts), thinking: textIn(parts, 'thinking'), picking, usage, stopReason });
    };
    let reply: ModelReply | undefined;
    try {
      reply = await model.ask(
        name,
        { system, maxTokens, tools, messages: this.messages },
        {
          signal,
          toolLabels: offers.map(({ shown, server }) => `${shown.tool} of ${server.name}`),
          grew,
          waits: (wait) => update({ waits: [...entry.waits, wait] }),
        },
      );
      update({ state: 'done' });
    } catch (error) {
      update(signal.aborted ? { state: 'stopped' } : { state: 'failed', problem: messageOf(error) });
    }
    this.record(servers, entry, reply);
    return reply;
  }

  /** The prompt and the model's words stay out of the capture. */
  private record(servers: ManagedServer[], { number, model, state, usage }: TurnEntry, reply?: ModelReply): void {
    const picked = partsOf(reply?.parts ?? [], 'use').map(({ name }) => name);
    const data = this.maskedValue({ turn: number, model, outcome: reply?.stopReason ?? state, picked, usage });
    const what = picked.length > 0 ? `picked ${data.picked.join(', ')}` : data.outcome;
    const text = `Turn ${number} of ${data.model}: ${oneLine(what, 300)}; ${describeUsage(usage)}`;
    for (const server of servers) if (server.entry.state === 'ready') server.live.connection.event('agent', text, data);
  }

  /** Some endpoints insist that the roles alternate. */
  private tell(parts: Part[]): void {
    const last = this.messages.at(-1);
    if (last?.role === 'user') last.parts.push(...parts);
    else this.messages.push({ role: 'user', parts });
  }

  /** A capture's path is no secret, even where a password is the server's name. */
  private maskedEntry(entry: AgentEntry): AgentEntry {
    return entry.kind === 'call' ? { ...this.maskedValue(entry), place: entry.place } : this.maskedValue(entry);
  }

  private maskedValue<T>(value: T): T {
    return [...this.maskers].reduce((masked, masker) => masker.value(masked), { ...value });
  }
}
