/** What can be wrong with a tool's definition. Only a broken MUST, or a schema that cannot work, is an error. */
import { error, LEGACY_SPEC, note, type Rule, rulesOf, SPEC, warning } from '../rule.ts';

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
  'invalid-tool': error(
    'The entry is not a valid tool',
    'Correct the entry. A host that parses the list strictly drops every tool of the server over one bad entry.',
    TOOL,
  ),
  'boolean-property': warning(
    "A property's schema is true or false",
    'Write {} for true, and leave out a property that is false. Hosts built before 2026-07-28 expect an object, and may drop the whole list.',
    `${LEGACY_SPEC}/schema#tool`,
  ),
  'invalid-keyword': error(
    'The schema is not valid in its dialect',
    'Give the keyword the form that the dialect defines, or name the dialect that you meant in $schema.',
    VALIDITY,
  ),
  'unsupported-dialect': warning(
    'The dialect is not one that hosts know',
    'Write the schema in JSON Schema 2020-12, the only dialect that every host must support.',
    DIALECT,
  ),
  'older-output-dialect': warning(
    'The output schema is in an older dialect',
    'Write outputSchema in 2020-12. A host that supports nothing else lists the tool, and then refuses to call it.',
    `${SPEC}/basic#implementation-requirements`,
  ),
  'dangling-ref': error(
    'A reference leads nowhere',
    'Include the definition. A pointer starts at the root of inputSchema or outputSchema, even in a schema that was nested there.',
    `${JSON_SCHEMA}-core#section-8.2.3.1`,
  ),
  'remote-ref': error(
    'A reference leads outside the schema',
    'Copy the schema into $defs. Hosts must not fetch it by default, and should reject what they cannot resolve.',
    REFERENCES,
  ),
  'ref-loop': error(
    'References go round without reaching a value',
    'Break the loop. A schema may refer to itself only from inside a property or an item.',
    `${JSON_SCHEMA}-core#section-9.4.1`,
  ),
  'ref-explosion': warning(
    'The references explode when inlined',
    'Nest fewer shared definitions. A host that inlines them stalls, or gives up on the tool.',
    RESOURCE_USE,
  ),
  'too-deep': warning(
    'The tool is nested too deeply to check',
    'Flatten the schema. Hosts are told to limit depth.',
    RESOURCE_USE,
  ),
  'invalid-pattern': error(
    'A pattern is not a regular expression',
    'Use ECMAScript syntax. Forms from other languages, such as (?P<name>\u2026), (?i) and a++, do not compile.',
    `${JSON_SCHEMA}-validation#section-6.3.3`,
  ),
  'non-unicode-pattern': warning(
    'A pattern does not compile in Unicode mode',
    'Remove needless escapes, escape lone braces, and put a literal hyphen last in its class. Many validators compile with the u flag.',
    `${JSON_SCHEMA}-core#section-6.4`,
  ),
  'catastrophic-pattern': warning(
    'A pattern can take exponential time, or nearly',
    'Leave only one way to match each repetition: a+ in place of (a+)+, and no alternatives or neighbouring repetitions that overlap.',
    `${JSON_SCHEMA}-validation#section-10`,
  ),
  'unknown-required': warning(
    'A required name is not a property',
    'Describe it under properties, or take it out of required.',
    `${JSON_SCHEMA}-validation#section-6.5.3`,
  ),
  'forbidden-required': error(
    'A name is both required and forbidden',
    'Add it to the properties beside additionalProperties: false, or take it out of required.',
    `${JSON_SCHEMA}-core#section-10.3.2.3`,
  ),
  'wrong-default': warning(
    'A default does not fit its schema',
    'Give a default that the schema accepts. Models and forms send it back as it is.',
    `${JSON_SCHEMA}-validation#section-9.2`,
  ),
  'null-default': note(
    'The default is null, but the type is not',
    'Allow null (in Python, annotate it as Optional), or leave the default out.',
    `${JSON_SCHEMA}-validation#section-9.2`,
  ),
  'wrong-enum': warning(
    'Some choices have the wrong type',
    'Widen the type, or remove the choices that it rules out.',
    `${JSON_SCHEMA}-validation#section-6.1.2`,
  ),
  'impossible-enum': error(
    'No choice can be accepted',
    'List at least one value of the declared type.',
    `${JSON_SCHEMA}-validation#section-6.1.2`,
  ),
  'impossible-bounds': error(
    'No value can meet the bounds',
    'Put the lower bound below the upper one.',
    `${JSON_SCHEMA}-validation#section-6.2`,
  ),
  'duplicate-name': warning(
    'Two tools have one name',
    'Rename one. Tools are called by name, so only one of them can be reached.',
    NAMES,
  ),
  'unusual-name': warning(
    'The name is outside the recommendation',
    'Use 1 to 128 ASCII letters, digits, underscores, hyphens and dots.',
    NAMES,
  ),
  'missing-description': warning(
    'The tool has no description',
    'Say what it does and when to use it. The model chooses tools by their descriptions.',
    TOOL,
  ),
  'useless-description': warning(
    'The description adds nothing to the name',
    'Say what the tool does, what it returns and when to use it.',
    TOOL,
  ),
  'undescribed-parameters': note(
    'Parameters have no description',
    'Describe each one: its meaning, its unit, and where the model finds its value.',
    TOOL,
  ),
  'missing-annotations': note(
    'The tool does not say how it behaves',
    'Set readOnlyHint, or else destructiveHint. Without them a host assumes that the tool may destroy data.',
    `${SPEC}/schema#toolannotations`,
  ),
});
