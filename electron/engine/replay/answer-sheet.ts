/** Answers a server's questions as the recorded client did. */
import { canonical } from '../../../shared/json/canonical.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { MAX_NESTING } from '../../../shared/limits.ts';
import type { Resolution } from '../client/inputs.ts';
import { gistOf, type Question } from './questions.ts';

function meaningOf(gist: string): string {
  const span = JsonSpan.of(gist);
  return span.depth > MAX_NESTING ? gist : canonical(span);
}

export class AnswerSheet {
  /** When, in the recording, the roots last changed. */
  rootsSince = 0;
  /** The questions of the calls that are under way. Each is used once. */
  private readonly expected = new Set<Question>();

  constructor(private readonly shared: Question[]) {}

  /** Returns the function that takes them away again. */
  expect(questions: Question[]): () => void {
    for (const question of questions) this.expected.add(question);
    return () => questions.forEach((question) => this.expected.delete(question));
  }

  answer(method: string, params: string): Resolution | undefined {
    const fits = (question: Question): boolean => question.method === method && question.answer !== undefined;
    const [own, shared] = [[...this.expected].filter(fits), this.shared.filter(fits)];
    if (method === 'roots/list')
      return (own[0] ?? shared.find(({ t }) => t >= this.rootsSince) ?? shared.at(-1))?.answer;
    const meaning = meaningOf(gistOf(JsonSpan.of(params)));
    const isSame = ({ gist }: Question): boolean => meaningOf(gist) === meaning;
    // A question that was reworded still gets its call's answer, and shows as a difference.
    const question = own.find(isSame) ?? shared.find(isSame) ?? own[0];
    if (question) this.expected.delete(question);
    return question?.answer;
  }
}
