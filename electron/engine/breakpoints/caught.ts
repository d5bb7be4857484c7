/** One frame that a rule has caught, until its fate is on record. */
import type { HeldFrame, HeldText } from '../../../shared/api/breakpoints.ts';
import { resultFrame } from '../../../shared/breakpoints/effects.ts';
import type { FrameFacts, Sender } from '../../../shared/breakpoints/frame-filter.ts';
import type { Action } from '../../../shared/breakpoints/interventions.ts';
import { restoreSecrets } from '../../../shared/breakpoints/restore-secrets.ts';
import { clip } from '../../../shared/format.ts';
import { syntaxProblem } from '../../../shared/json/value.ts';
import { compact } from '../../../shared/json/write.ts';
import { isReply, type Message } from '../../../shared/protocol/message.ts';
import type { Recorder } from '../capture/recorder.ts';

/** A connection, or one HTTP exchange of a tap, as the gate needs it. */
export interface Wire {
  recorder: Recorder;
  /** What the exchanges of one HTTP session share. */
  session?: object;
  /** Runs a step once the frames so far are on record. */
  record(step: (conn: number, t: number) => void): void;
  /** A tap learns its host's credentials as it records, and they must be known before a frame is shown. */
  catchUp?(): void;
  /** A request of the client that passed before the gate was armed. */
  requestOf(id: string): Message | undefined;
  disconnect(): void;
  /** No request times out until this has settled. */
  pause?(until: Promise<void>): void;
  onAction?(from: Sender, message: Message, action: Action): void;
}

/** A frame on its way, already on record. */
export interface Passing {
  from: Sender;
  message: Message;
  size: number;
  text(): string;
  /** With no bytes, the frame goes on exactly as it came. */
  forward(bytes?: Buffer): void;
  /** Sends a reply back to the frame's sender. */
  answer(bytes: Buffer): void;
  /** Nothing goes on. */
  drop?(): void;
}

const MAX_EDITED_BYTES = 1_000_000;
const LONGEST_SECRET = 16_384;
const PREVIEW_LENGTH = 20_000;

export class Caught {
  readonly summary: HeldFrame;
  timer: NodeJS.Timeout | undefined;
  onSettled: (() => void) | undefined;
  private hasSettled = false;

  constructor(
    id: number,
    readonly wire: Wire,
    readonly passing: Passing,
    private readonly facts: FrameFacts,
    readonly isModern: boolean,
    readonly owner: object | undefined,
  ) {
    wire.catchUp?.();
    const { from, message, size } = passing;
    const call = [facts.method, facts.tool].filter(Boolean).join(' ') || (message.id ? `request ${message.id}` : '');
    const what = isReply(message) ? `the reply to ${call || 'no request'}` : call || 'a frame';
    const safe = clip(wire.recorder.masker.text(what), 200);
    this.summary = { id, from, what: safe, size, isRequest: message.type === 'request' };
  }

  read(): HeldText {
    const { masker } = this.wire.recorder;
    const { size, text, message } = this.passing;
    const result = this.facts.method === 'tools/call' ? { content: [{ type: 'text', text: '' }] } : {};
    const isClipped = size > MAX_EDITED_BYTES;
    return {
      // Masked before it is cut, since half a secret would no longer be recognised.
      text: isClipped ? clip(masker.text(text().slice(0, MAX_EDITED_BYTES)), PREVIEW_LENGTH) : masker.json(text()),
      isClipped,
      answer: masker.json(resultFrame(message.id, result, this.isModern)),
    };
  }

  /** What the user typed, as it goes on the wire. */
  bytesOf(typed: string): Buffer {
    const { masker } = this.wire.recorder;
    const original = this.passing.size > MAX_EDITED_BYTES ? '' : this.passing.text();
    const text = restoreSecrets(typed, original, masker.json(original), masker.secrets);
    // A line break would split a message on stdio.
    return Buffer.from(/[\r\n]/.test(text) && !syntaxProblem(text) ? compact(text) : text);
  }

  /** The cut never falls inside a secret, since the mask would not recognise its beginning. */
  firstHalf(): Buffer {
    const { masker } = this.wire.recorder;
    const whole = this.passing.text();
    let end = Math.floor(whole.length / 2);
    const start = Math.max(0, end - LONGEST_SECRET);
    const around = masker.text(whole.slice(start, end + LONGEST_SECRET));
    while (!around.startsWith(masker.text(whole.slice(start, end)))) end--;
    return Buffer.from(whole.slice(0, end));
  }

  /** `sentence` has a `%` where the frame is named. */
  note(action: Action, sentence: string): void {
    const { from, message, size, text } = this.passing;
    const { recorder, record } = this.wire;
    this.wire.onAction?.(from, message, action);
    const { id, method } = message;
    const type = isReply(message) ? 'reply' : message.type;
    const recorded = id || size > MAX_EDITED_BYTES ? undefined : Buffer.byteLength(recorder.masker.json(text()));
    const data = { action, caught: this.summary.id, from, type, id, method, size: recorded };
    record((conn, t) =>
      recorder.event(
        conn,
        'breakpoint',
        sentence.replace('%', () => this.summary.what),
        data,
        t,
      ),
    );
  }

  /** `bytes` answer a request if the action says so, and otherwise go on in the frame's place. */
  settle(action: Action, sentence: string, bytes?: Buffer): void {
    const { wire, passing } = this;
    const { from, message } = passing;
    const isAnswer = message.type === 'request' && (action === 'answer' || action === 'error');
    if (this.hasSettled) return;
    this.hasSettled = true;
    clearTimeout(this.timer);
    this.note(action, sentence);
    if (bytes) {
      const as = isAnswer === (from === 'client') ? 'server' : 'client';
      const data = { caught: this.summary.id, as, injected: isAnswer || isReply(message) ? 'reply' : message.type };
      const line = { from: 'tapline' as const, channel: 'message' as const, chunks: [bytes], end: '\n' };
      wire.record((conn, t) => wire.recorder.line({ ...line, t, conn, fields: { data } }));
    }
    if (action === 'disconnect') wire.disconnect();
    else if (isAnswer) passing.answer(bytes!);
    else if (action === 'drop') passing.drop?.();
    else passing.forward(bytes);
    this.onSettled?.();
  }
}
