/** The one line that says what a record holds. Values are cut from the text, so they stay exact. */
import { oneLine, plural } from '../format.ts';
import { JsonSpan } from '../json/span.ts';
import { asArray, asObject, asString } from '../json/value.ts';
import { isLaterRound, taskOf } from '../protocol/calls.ts';
import { listOfMethod, LISTS } from '../protocol/catalog.ts';
import { describeError, type Message, spanOfMessage } from '../protocol/message.ts';
import { META } from '../protocol/revisions.ts';

export interface Summary {
  /** The subject: a tool's name, a URI, a count. */
  text: string;
  /** Dimmer text after it. */
  hint: string;
}

const LENGTH = 240;

export function summary(text: string = '', hint: string = ''): Summary {
  return { text: oneLine(text, LENGTH), hint: oneLine(hint, LENGTH) };
}

function membersPreview(object: JsonSpan | undefined): string {
  if (object?.type !== 'object') return object?.raw ?? '';
  const shown: string[] = [];
  for (const member of object.children()) {
    if (member.key !== '_meta' && shown.push(`${member.key}: ${member.raw.slice(0, LENGTH)}`) > 12) break;
  }
  return shown.join(', ');
}

function summariseParams({ method, body }: Message, params: JsonSpan | undefined): Summary {
  switch (method) {
    case 'server/discover':
      return summary('', `probe for ${asString(asObject(body._meta)[META.protocolVersion]) ?? 'no revision'}`);
    case 'initialize':
      return summary('', `asks for ${asString(body.protocolVersion) ?? 'no revision'}`);
    case 'tools/call':
    case 'prompts/get':
      if (isLaterRound(body))
        return summary(
          '',
          params?.get('inputResponses') ? `with ${membersPreview(params.get('inputResponses'))}` : 'again',
        );
      return summary(asString(body.name), membersPreview(params?.get('arguments')));
    case 'notifications/progress': {
      const total = params?.get('total')?.raw;
      return summary(
        '',
        [params?.get('progress')?.raw, total && `of ${total}`, asString(body.message) && `· ${body.message}`]
          .filter(Boolean)
          .join(' '),
      );
    }
    case 'sampling/createMessage':
      return summary('', asString(asObject(asObject(asArray(body.messages).at(-1)).content).text));
    case 'notifications/message':
      return summary(
        asString(body.data) ?? params?.get('data')?.raw,
        [asString(body.level), asString(body.logger)].filter(Boolean).join(' · '),
      );
    default: {
      const subject = asString(body.uri) ?? asString(body.message);
      return subject === undefined ? summary('', membersPreview(params)) : summary(subject);
    }
  }
}

function summariseResult(method: string, { body }: Message): Summary {
  const list = listOfMethod(method);
  if (list)
    return summary(
      plural(asArray(body[list]).length, LISTS[list].noun),
      typeof body.nextCursor === 'string' ? 'and another page' : '',
    );
  if (method === 'initialize' || method === 'server/discover') {
    const info = asObject(asObject(body._meta)[META.serverInfo] ?? body.serverInfo);
    return summary([asString(info.name), asString(info.version)].filter(Boolean).join(' '));
  }
  const task = taskOf(body);
  if (task)
    return summary(
      '',
      ['task', asString(task.status), asString(task.statusMessage) && `· ${task.statusMessage}`]
        .filter(Boolean)
        .join(' '),
    );
  if (body.resultType === 'input_required') {
    const asked = Object.values(asObject(body.inputRequests)).map(asObject);
    return summary(
      '',
      `asks: ${asked.map((request) => asString(asObject(request.params).message) ?? asString(request.method)).join('; ') || 'to be called again'}`,
    );
  }
  if (method === 'elicitation/create') return summary('', asString(body.action));
  return summary('', body.isError === true ? asString(asObject(asArray(body.content)[0]).text) : '');
}

/** For a reply, `method` is that of its request, or empty if it has none. */
export function summariseMessage(message: Message, text: string, part: number, method: string): Summary {
  const logged = asString(message.body['tapline/logged']);
  if (logged !== undefined) return summary(asString(message.body.name), logged);
  if (message.type === 'error') return summary('', describeError(message.body));
  if (message.type === 'invalid' || method === '') return summary(text);
  if (message.type === 'result') return summariseResult(method, message);
  return summariseParams(message, spanOfMessage(JsonSpan.of(text), part).get('params'));
}

/** A request and its reply share a row. What the reply has to say comes first. */
export function combine(request: Summary, reply: Summary): Summary {
  return reply.text ? reply : { text: request.text, hint: reply.hint || request.hint };
}
