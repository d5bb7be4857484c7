import { parseTemplate } from 'url-template';
import { tryParse } from '../json/value.ts';

export interface UriTemplate {
  variables: string[];
  /** A variable that is left out or empty is undefined. One marked `*` also takes a JSON list or object. */
  expand(values: Record<string, string>): string;
}

const EXPRESSION = /\{[+#./;?&]?([^{}]+)\}/g;

/** RFC 6570. */
export function parseUriTemplate(text: string): UriTemplate {
  if (/[{}]/.test(text.replace(EXPRESSION, ''))) throw new Error(`${text} is not a valid URI template (RFC 6570).`);
  const specs = Array.from(text.matchAll(EXPRESSION), (match) => match[1]!.split(',')).flat();
  const valueOf = (name: string, typed: string): unknown =>
    (specs.includes(`${name}*`) && /^[[{]/.test(typed) && tryParse(typed)) || typed;
  return {
    variables: [...new Set(specs.map((spec) => spec.replace(/\*$|:\d+$/, '')))],
    expand: (values) =>
      parseTemplate(text).expand(
        Object.fromEntries(
          Object.entries(values).flatMap(([name, typed]) => (typed ? [[name, valueOf(name, typed) as string]] : [])),
        ),
      ),
  };
}
