/** Breakpoints and faults for one server or tap. Every transport shows it its frames, but only while it is armed. */
import { EventEmitter } from 'node:events';
import type { Effect, GateRequest, GateRule, GateState, HeldText } from '../../../shared/api/breakpoints.ts';
import { errorFrame } from '../../../shared/breakpoints/effects.ts';
import type { FrameFacts } from '../../../shared/breakpoints/frame-filter.ts';
import { opposite } from '../../../shared/capture/pairing.ts';
import { formatCount, formatDuration } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asString } from '../../../shared/json/value.ts';
import { isReply, type Message, spanOfMessage } from '../../../shared/protocol/message.ts';
import { eraOf } from '../../../shared/protocol/revisions.ts';
import { RecentMap } from '../../../shared/recent-map.ts';
import { Caught, type Passing, type Wire } from './caught.ts';
import { RuleList } from './rule-list.ts';

interface Asked {
  method: string;
  tool: string;
  isModern: boolean;
  /** A fault strikes a call once, and not again on its reply. */
  spent?: GateRule;
}

/** The open requests of a connection, by sender and id. */
export class OpenCalls extends RecentMap<string, Asked> {
  constructor() {
    super(10_000);
  }
}

const MAX_HELD = 1000;

function askedIn({ method = '', body }: Message, text?: () => string): Asked {
  // Of a large frame, a tap reads only the envelope.
  const name = (): string | undefined => text && JsonSpan.of(text()).get('params')?.get('name')?.string;
  const tool = method === 'tools/call' ? (asString(body.name) ?? name() ?? '') : '';
  return { method, tool, isModern: eraOf(body) === 'modern' };
}

export class Gate extends EventEmitter<{ change: [] }> {
  private readonly rules = new RuleList();
  /** Those that are held, and those that are delayed. */
  private readonly waiting = new Map<number, Caught>();
  private lastId = 0;

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  /** While it is not, no frame need be looked at. */
  get isActive(): boolean {
    return this.rules.isArmed || this.waiting.size > 0;
  }

  get state(): GateState {
    return { rules: this.rules.all, held: this.held.map(({ summary }) => summary) };
  }

  /** `owner` stands for the window that asks. Its rules go when it does. */
  handle(request: GateRequest, owner?: object): HeldText | undefined {
    if (request.do === 'add') this.rules.add(request.rule, owner);
    else if (request.do === 'switch') this.rules.switch(request.id, request.isOn);
    else if (request.do === 'remove') this.rules.remove(request.id);
    else if (request.do === 'release') for (const one of this.held) one.settle('forward', 'You forwarded %.');
    else {
      const one = this.waiting.get(request.id);
      if (!one) throw new Error('That frame is no longer held.');
      if (request.do === 'read') return one.read();
      if (request.do === 'edit') one.settle('edit', 'You edited %.', one.bytesOf(request.text));
      else if (request.do === 'drop') one.settle('drop', 'You dropped %.');
      else if (request.do !== 'answer') one.settle('forward', 'You forwarded %.');
      else if (!one.summary.isRequest) throw new Error('Only a request can be answered.');
      else one.settle('answer', 'You answered % by hand.', one.bytesOf(request.text));
    }
    this.emit('change');
    return undefined;
  }

  dismiss(owner: object): void {
    this.rules.removeThoseOf(owner);
    for (const one of this.waiting.values())
      if (one.owner === owner) one.settle('forward', 'The window went away, so the tap forwarded %.');
    this.emit('change');
  }

  /** Nobody is left to take these frames, or to want a reply to them. */
  discard(wire: Wire, why: string, test: (passing: Passing) => boolean = () => true): void {
    for (const one of this.waiting.values())
      if (one.wire === wire && test(one.passing)) one.settle('drop', `${why}, so % was dropped.`);
  }

  /** False if no rule wants the frame, and the caller is to pass it on. */
  catches(wire: Wire, calls: OpenCalls, passing: Passing): boolean {
    const { from, message, size, text } = passing;
    if (message.method === 'notifications/cancelled') this.dropCancelled(wire, passing);
    const asked = this.callOf(wire, calls, passing);
    const facts: FrameFacts = { from, message, size, text, method: asked?.method ?? '', tool: asked?.tool ?? '' };
    const fired = this.rules.fire(facts, asked?.spent);
    if (!fired) return false;
    const { effect } = fired.rule;
    if (asked && effect.kind !== 'hold') asked.spent = fired.rule;
    this.apply(effect, new Caught(++this.lastId, wire, passing, facts, asked?.isModern ?? false, fired.owner));
    this.emit('change');
    return true;
  }

  private get held(): Caught[] {
    return [...this.waiting.values()].filter(({ timer }) => !timer);
  }

  /** On HTTP the cancellation comes in an exchange of its own. */
  private dropCancelled(wire: Wire, { from, message, text }: Passing): void {
    const { requestId } = message.body;
    const isRounded = typeof requestId === 'number' && !Number.isSafeInteger(requestId);
    const id = isRounded
      ? spanOfMessage(JsonSpan.of(text()), 0).get('params')?.get('requestId')?.raw
      : JSON.stringify(requestId);
    for (const one of this.waiting.values()) {
      const isNamed = one.passing.from === from && one.summary.isRequest && one.passing.message.id === id;
      if (isNamed && (one.wire.session ?? one.wire) === (wire.session ?? wire))
        one.settle('drop', `The ${from} cancelled it, so % was dropped.`);
    }
  }

  private callOf(wire: Wire, calls: OpenCalls, { from, message, text }: Passing): Asked | undefined {
    if (!isReply(message)) {
      const asked = askedIn(message, text);
      if (message.type === 'request') calls.set(`${from} ${message.id}`, asked);
      return asked;
    }
    const key = `${opposite(from)} ${message.id}`;
    const known = calls.get(key);
    calls.delete(key);
    const earlier = !known && from === 'server' && message.id ? wire.requestOf(message.id) : undefined;
    return earlier ? askedIn(earlier) : known;
  }

  private apply(effect: Effect, one: Caught): void {
    const { message } = one.passing;
    switch (effect.kind) {
      case 'hold':
        if (this.waiting.size >= MAX_HELD)
          return one.settle('forward', `${formatCount(MAX_HELD)} frames are waiting already, so % was forwarded.`);
        one.note('hold', 'A breakpoint held %.');
        return this.wait(one);
      case 'delay':
        one.note('delay', `A rule delayed % by ${formatDuration(effect.ms)}.`);
        one.timer = setTimeout(() => one.settle('forward', 'The delay of % ended.'), effect.ms);
        return this.wait(one);
      case 'cut':
        return one.settle('cut', 'A rule cut % short.', one.firstHalf());
      case 'disconnect':
        return one.settle('disconnect', 'A rule broke the connection at %.');
      default: {
        const sentence = isReply(message) ? 'A rule replaced % with an error.' : 'A rule answered % with an error.';
        return one.settle('error', sentence, Buffer.from(errorFrame(effect, message.id!, one.isModern)));
      }
    }
  }

  private wait(one: Caught): void {
    this.waiting.set(one.summary.id, one);
    const settled = new Promise<void>((resolve) => {
      one.onSettled = () => {
        this.waiting.delete(one.summary.id);
        this.emit('change');
        resolve();
      };
    });
    // A delay is meant to run the clock down.
    if (!one.timer) one.wire.pause?.(settled);
  }
}
