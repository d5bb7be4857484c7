/** What can be wrong with a tool's definition. Only a broken MUST, or a schema that cannot work, is an error. */
import { LEGACY_SPEC, type Rule, rulesOf, SPEC } from '../rule.ts';

const TOOL = `${SPEC}/server/tools#tool`;
const NAMES = `${SPEC}/server/tools#tool-names`;
const DIALECT = `${SPEC}/basic#schema-dialect`;
const VALIDITY = `${SPEC}/basic#schema-validation`;
const REFERENCES = `${SPEC}/basic#ref-resolution`;
const RESOURCE_USE = `${SPEC}/basic#composition-keyword-resource-use`;
const JSON_SCHEMA = 'https://json-schema.org/draft/2020-12/json-schema';

/** A finding about the tool that is being checked. */
export type Flag = (rule: Rule, pointer: string, message: string) => void;

export const RULES = rulesOf('schema', {
  'invalid-tool': {
    severity: 'error',
    title: 'The entry is not a valid tool',
    fix: 'Correct the entry. A host that parses the list strictly drops every tool of the server over one bad entry.',
    source: TOOL,
  },
  'boolean-property': {
    severity: 'warning',
    title: "A property's schema is true or false",
    fix: 'Write {} for true, and leave out a property that is false. Hosts built before 2026-07-28 expect an object, and may drop the whole list.',
    source: `${LEGACY_SPEC}/schema#tool`,
  },
  'invalid-keyword': {
    severity: 'error',
    title: 'The schema is not valid in its dialect',
    fix: 'Give the keyword the form that the dialect defines, or name the dialect that you meant in $schema.',
    source: VALIDITY,
  },
  'unsupported-dialect': {
    severity: 'warning',
    title: 'The dialect is not one that hosts know',
    fix: 'Write the schema in JSON Schema 2020-12, the only dialect that every host must support.',
    source: DIALECT,
  },
  'older-output-dialect': {
    severity: 'warning',
    title: 'The output schema is in an older dialect',
    fix: 'Write outputSchema in 2020-12. A host that supports nothing else lists the tool, and then refuses to call it.',
    source: `${SPEC}/basic#implementation-requirements`,
  },
  'dangling-ref': {
    severity: 'error',
    title: 'A reference leads nowhere',
    fix: 'Include the definition. A pointer starts at the root of inputSchema or outputSchema, even in a schema that was nested there.',
    source: `${JSON_SCHEMA}-core#section-8.2.3.1`,
  },
  'remote-ref': {
    severity: 'error',
    title: 'A reference leads outside the schema',
    fix: 'Copy the schema into $defs. Hosts must not fetch it by default, and should reject what they cannot resolve.',
    source: REFERENCES,
  },
  'ref-loop': {
    severity: 'error',
    title: 'References go round without reaching a value',
    fix: 'Break the loop. A schema may refer to itself only from inside a property or an item.',
    source: `${JSON_SCHEMA}-core#section-9.4.1`,
  },
  'ref-explosion': {
    severity: 'warning',
    title: 'The references explode when inlined',
    fix: 'Nest fewer shared definitions. A host that inlines them stalls, or gives up on the tool.',
    source: RESOURCE_USE,
  },
  'too-deep': {
    severity: 'warning',
    title: 'The tool is nested too deeply to check',
    fix: 'Flatten the schema. Hosts are told to limit depth.',
    source: RESOURCE_USE,
  },
  'invalid-pattern': {
    severity: 'error',
    title: 'A pattern is not a regular expression',
    fix: 'Use ECMAScript syntax. Forms from other languages, such as (?P<name>\u2026), (?i) and a++, do not compile.',
    source: `${JSON_SCHEMA}-validation#section-6.3.3`,
  },
  'non-unicode-pattern': {
    severity: 'warning',
    title: 'A pattern does not compile in Unicode mode',
    fix: 'Remove needless escapes, escape lone braces, and put a literal hyphen last in its class. Many validators compile with the u flag.',
    source: `${JSON_SCHEMA}-core#section-6.4`,
  },
  'catastrophic-pattern': {
    severity: 'warning',
    title: 'A pattern can take exponential time, or nearly',
    fix: 'Leave only one way to match each repetition: a+ in place of (a+)+, and no alternatives or neighbouring repetitions that overlap.',
    source: `${JSON_SCHEMA}-validation#section-10`,
  },
  'unknown-required': {
    severity: 'warning',
    title: 'A required name is not a property',
    fix: 'Describe it under properties, or take it out of required.',
    source: `${JSON_SCHEMA}-validation#section-6.5.3`,
  },
  'forbidden-required': {
    severity: 'error',
    title: 'A name is both required and forbidden',
    fix: 'Add it to the properties beside additionalProperties: false, or take it out of required.',
    source: `${JSON_SCHEMA}-core#section-10.3.2.3`,
  },
  'wrong-default': {
    severity: 'warning',
    title: 'A default does not fit its schema',
    fix: 'Give a default that the schema accepts. Models and forms send it back as it is.',
    source: `${JSON_SCHEMA}-validation#section-9.2`,
  },
  'null-default': {
    severity: 'note',
    title: 'The default is null, but the type is not',
    fix: 'Allow null (in Python, annotate it as Optional), or leave the default out.',
    source: `${JSON_SCHEMA}-validation#section-9.2`,
  },
  'wrong-enum': {
    severity: 'warning',
    title: 'Some choices have the wrong type',
    fix: 'Widen the type, or remove the choices that it rules out.',
    source: `${JSON_SCHEMA}-validation#section-6.1.2`,
  },
  'impossible-enum': {
    severity: 'error',
    title: 'No choice can be accepted',
    fix: 'List at least one value of the declared type.',
    source: `${JSON_SCHEMA}-validation#section-6.1.2`,
  },
  'impossible-bounds': {
    severity: 'error',
    title: 'No value can meet the bounds',
    fix: 'Put the lower bound below the upper one.',
    source: `${JSON_SCHEMA}-validation#section-6.2`,
  },
  'duplicate-name': {
    severity: 'warning',
    title: 'Two tools have one name',
    fix: 'Rename one. Tools are called by name, so only one of them can be reached.',
    source: NAMES,
  },
  'unusual-name': {
    severity: 'warning',
    title: 'The name is outside the recommendation',
    fix: 'Use 1 to 128 ASCII letters, digits, underscores, hyphens and dots.',
    source: NAMES,
  },
  'missing-description': {
    severity: 'warning',
    title: 'The tool has no description',
    fix: 'Say what it does and when to use it. The model chooses tools by their descriptions.',
    source: TOOL,
  },
  'useless-description': {
    severity: 'warning',
    title: 'The description adds nothing to the name',
    fix: 'Say what the tool does, what it returns and when to use it.',
    source: TOOL,
  },
  'undescribed-parameters': {
    severity: 'note',
    title: 'Parameters have no description',
    fix: 'Describe each one: its meaning, its unit, and where the model finds its value.',
    source: TOOL,
  },
  'missing-annotations': {
    severity: 'note',
    title: 'The tool does not say how it behaves',
    fix: 'Set readOnlyHint, or else destructiveHint. Without them a host assumes that the tool may destroy data.',
    source: `${SPEC}/schema#toolannotations`,
  },
});
