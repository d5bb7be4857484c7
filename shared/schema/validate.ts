/** Full validation. It runs a server's own regular expressions, so the engine gives it a deadline. */
import { type OutputUnit, type Schema, type SchemaDraft, Validator } from '@cfworker/json-schema';
import { percentDecode } from '../format.ts';

export interface Violation {
  /** A JSON pointer into the value. */
  pointer: string;
  keyword: string;
  message: string;
}

export interface Verdict {
  violations: Violation[];
  /** Why nothing is known. */
  unchecked?: string;
  isLate?: boolean;
}

const MAX_VIOLATIONS = 50;
/** These only say that something inside them failed. */
const WRAPPERS =
  /^(?:properties|patternProperties|items|prefixItems|additionalItems|allOf|if|dependentSchemas|\$ref|\$recursiveRef)$/;

const OWN_WORDING: Record<string, string> = {
  false: 'The schema does not allow it.',
  anyOf: 'It matches none of its alternatives.',
};

function draftOf({ $schema }: Schema): SchemaDraft {
  const dialect = String($schema);
  if (/draft-0[67]/.test(dialect)) return '7';
  if (dialect.includes('draft-04')) return '4';
  return dialect.includes('2019-09') ? '2019-09' : '2020-12';
}

function isInsideFailedUnion({ keywordLocation, keyword }: OutputUnit, all: OutputUnit[]): boolean {
  // These apply to one type alone, so they are right whichever branch was meant.
  if (keyword === 'pattern' || keyword === 'format') return false;
  return all.some(
    (other) => /^(?:anyOf|oneOf)$/.test(other.keyword) && keywordLocation.startsWith(`${other.keywordLocation}/`),
  );
}

/** Throws when the schema itself cannot be used. Without `$schema` it is 2020-12. */
export function violationsOf(schemaJson: string, valueJson: string): Violation[] {
  const schema = JSON.parse(schemaJson) as Schema;
  const errors = new Validator(schema, draftOf(schema), false)
    .validate(JSON.parse(valueJson))
    .errors.slice(0, 20 * MAX_VIOLATIONS);
  const own = errors.filter((error) => !WRAPPERS.test(error.keyword) && !isInsideFailedUnion(error, errors));
  // A member that fails its own schema is reported as an unknown one too.
  const isEcho = (error: OutputUnit): boolean =>
    error.keyword === 'false' &&
    own.some(
      (other) => other.keyword !== 'false' && `${other.instanceLocation}/`.startsWith(`${error.instanceLocation}/`),
    );
  const kept = own.filter((error) => !isEcho(error) && !/^(?:additional|unevaluated)Properties$/.test(error.keyword));
  return kept.slice(0, MAX_VIOLATIONS).map(({ instanceLocation, keyword, error }) => ({
    pointer: percentDecode(instanceLocation.slice(1)),
    keyword,
    message: OWN_WORDING[keyword] ?? error.replace(/^Instance type/, 'Its type').replace(/^Instance/, 'It'),
  }));
}

export const describeViolations = (violations: Violation[]): string =>
  violations.map(({ pointer, message }) => `${pointer || '/'}: ${message}`).join('\n');
