import { parse } from 'uri-template';
import { tryParse } from '../json/value.ts';

export interface UriTemplate {
  variables: string[];
  /** A variable that is left out or empty is undefined. One marked `*` also takes a JSON list or object. */
  expand(values: Record<string, string>): string;
}

/** RFC 6570. */
export function parseUriTemplate(text: string): UriTemplate {
  let template: ReturnType<typeof parse>;
  try {
    template = parse(text);
  } catch {
    throw new Error(`${text} is not a valid URI template (RFC 6570).`);
  }
  const variables = template.ast.parts.flatMap((part) => (part.type === 'expression' ? part.variables : []));
  const valueOf = (name: string, typed: string): unknown => {
    const isExploded = variables.some((variable) => variable.name === name && variable.modifier?.type === 'explode');
    return (isExploded && /^[[{]/.test(typed) && tryParse(typed)) || typed;
  };
  return {
    variables: [...new Set(variables.map(({ name }) => name))],
    expand: (values) =>
      template.expand(
        Object.fromEntries(
          Object.entries(values).flatMap(([name, typed]) => (typed ? [[name, valueOf(name, typed)]] : [])),
        ),
      ),
  };
}
