/** An `app` event's text is a heading and, for a message, its JSON on a second line. */
import { summary, type Summary } from '../capture/summary.ts';
import { JsonSpan } from '../json/span.ts';
import { syntaxProblem } from '../json/value.ts';

/** The span's places are those of the whole text. */
export function appEventOf(text: string): { heading: string; message?: JsonSpan } {
  const end = text.indexOf('\n');
  if (end < 0 || syntaxProblem(text.slice(end + 1))) return { heading: text };
  return { heading: text.slice(0, end), message: JsonSpan.of(text, end + 1) };
}

/** The label of a message's row. It is not the bare method, so nothing takes the row for a call to the server. */
export function appLabelOf(text: string): string | undefined {
  const method = /^(?:from|to) app: (?:reply to |error for )?(\S+)(?:\n|$| \()/.exec(text)?.[1];
  return method && `app ${method}`;
}

export function summariseAppEvent(text: string): Summary {
  const { heading, message } = appEventOf(text);
  const body = message?.get('params') ?? message?.get('error') ?? message?.get('result');
  return summary(heading, body?.raw.slice(0, 1000));
}
