/** Writes JSON from pieces of JSON text, so that no value passes through a JavaScript number. */
import { endOfLiteral, endOfString, JsonSpan } from './span.ts';

/** A name and the JSON text of its value. */
export type Member = readonly [key: string, json: string];

export function objectOf(members: Iterable<Member>): string {
  return `{${Array.from(members, ([key, json]) => `${JSON.stringify(key)}:${json}`).join(',')}}`;
}

export function membersOf(object: string): Member[] {
  return JsonSpan.of(object).members.map((member) => [member.key!, member.raw]);
}

/** Sets a member in place, or adds it at the end. */
export function withMember(members: readonly Member[], key: string, json: string): Member[] {
  const index = members.findLastIndex(([name]) => name === key);
  return index < 0 ? [...members, [key, json]] : members.with(index, [key, json]);
}

/** Each string, literal and punctuation mark of valid JSON, with where it starts. */
export function* tokensOf(json: string): Generator<[token: string, start: number]> {
  for (let at = 0; at < json.length;) {
    const char = json.charAt(at);
    let end = at + 1;
    if (char > ' ' && char !== '\ufeff') {
      if (char === '"') end = endOfString(json, at);
      else if (!'{}[],:'.includes(char)) end = endOfLiteral(json, at);
      yield [json.slice(at, end), at];
    }
    at = end;
  }
}

/** Removes the white space between tokens and nothing else. */
export function compact(json: string): string {
  let output = '';
  for (const [token] of tokensOf(json)) output += token;
  return output;
}

export function indent(json: string): string {
  let output = '';
  let margin = '\n';
  let justOpened = false;
  for (const [token] of tokensOf(json)) {
    if (token === '}' || token === ']') {
      margin = margin.slice(0, -2);
      output += justOpened ? token : margin + token;
    } else {
      if (justOpened) output += margin;
      output += token === ',' ? token + margin : token === ':' ? ': ' : token;
    }
    justOpened = token === '{' || token === '[';
    if (justOpened) margin += '  ';
  }
  return output;
}
