/** A config's value where text is needed. `what` names its place, for the refusal. */
export function textOf(value: unknown, what: string): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint')
    return String(value);
  throw new Error(`${what} must be text.`);
}
