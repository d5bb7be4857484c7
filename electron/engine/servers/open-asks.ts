/** The questions that wait for the user in the window. */
import type { OpenAsk } from '../../../shared/api.ts';
import type { Ask, AskAnswer } from '../../../shared/protocol/asks.ts';

const MAX_OPEN = 50;

export class OpenAsks {
  /** What it answers never reaches the user. */
  answerFirst: ((ask: Ask) => AskAnswer | undefined) | undefined;
  private readonly open = new Map<number, { ask: OpenAsk; settle(answer: AskAnswer): void }>();
  private lastId = 0;

  constructor(private readonly changed: () => void) {}

  get all(): OpenAsk[] {
    return Array.from(this.open.values(), ({ ask }) => ask);
  }

  ask(ask: Ask, signal: AbortSignal): Promise<AskAnswer> {
    const given = this.answerFirst?.(ask);
    if (given) return Promise.resolve(given);
    if (signal.aborted || this.open.size >= MAX_OPEN)
      return Promise.resolve({ refusal: 'Too many questions are open' });
    const id = ++this.lastId;
    return new Promise((settle) => {
      this.open.set(id, { ask: { ...ask, id }, settle });
      signal.addEventListener('abort', () => this.answer(id, { refusal: 'The question was withdrawn' }), {
        once: true,
      });
      this.changed();
    });
  }

  answer(id: number, answer: AskAnswer): void {
    this.open.get(id)?.settle(answer);
    if (this.open.delete(id)) this.changed();
  }
}
