/** How a tool can change between two lists: breaking is an error, risky a warning, compatible a note. */
import { error, LEGACY_SPEC, note, rulesOf, SPEC, warning } from '../rule.ts';

const LIST = `${SPEC}/server/tools#listing-tools`;
const TOOL = `${SPEC}/server/tools#tool`;
const OUTPUT = `${SPEC}/server/tools#output-schema`;
const ANNOTATIONS = `${SPEC}/schema#toolannotations`;
const COMPATIBLE = 'Nothing needs doing: what worked before still works.';

export const RULES = rulesOf('contract', {
  'tool-removed': error('A tool is gone', 'Keep the old name until its callers have moved.', LIST),
  'tool-added': note('A tool is new', COMPATIBLE, LIST),
  'input-narrowed': error(
    'The input accepts less',
    'Keep accepting the old arguments, or offer the stricter tool under a new name.',
    TOOL,
  ),
  'execution-narrowed': error(
    'The tool can no longer be called in a way that it could',
    'Set taskSupport to "optional" until its callers have moved.',
    `${LEGACY_SPEC}/basic/utilities/tasks#tool-level-negotiation`,
  ),
  'input-widened': note('The input accepts more', COMPATIBLE, TOOL),
  'input-dropped': warning(
    'A parameter is no longer listed',
    'Check what the server does when a caller still sends it.',
    TOOL,
  ),
  'default-changed': warning(
    'A default changed',
    'Check the callers that leave the value out: the same call may now do something else.',
    TOOL,
  ),
  'output-widened': error(
    'The output promises less',
    'Keep the old promise, or offer the new result from a tool with a new name.',
    OUTPUT,
  ),
  'output-removed': error(
    'Part of the output is gone',
    'Keep returning and declaring it until nothing reads it.',
    OUTPUT,
  ),
  'output-narrowed': note('The output promises more', COMPATIBLE, OUTPUT),
  'closed-output-extended': warning(
    'A closed output has a new property, or is now open',
    'Announce the change of list. A host that still holds the old schema rejects the new results.',
    OUTPUT,
  ),
  'less-safe': warning(
    'The tool claims to be less safe',
    'Tell the people who let it run without asking, or give it a new name.',
    ANNOTATIONS,
  ),
  'annotations-changed': note('The annotations changed', COMPATIBLE, ANNOTATIONS),
  'description-changed': warning(
    "The tool's description changed",
    'Read the new text: it changes when and how a model uses the tool.',
    TOOL,
  ),
  'wording-changed': note('A label, an example or other help changed', COMPATIBLE, TOOL),
  unclassified: warning('A change that may or may not be compatible', 'Compare the two definitions by hand.', TOOL),
});
