/** How a tool can change between two lists: breaking is an error, risky a warning, compatible a note. */
import { LEGACY_SPEC, rulesOf, SPEC } from '../rule.ts';

const LIST = `${SPEC}/server/tools#listing-tools`;
const TOOL = `${SPEC}/server/tools#tool`;
const OUTPUT = `${SPEC}/server/tools#output-schema`;
const ANNOTATIONS = `${SPEC}/schema#toolannotations`;
const COMPATIBLE = 'Nothing needs doing: what worked before still works.';

export const RULES = rulesOf('contract', {
  'tool-removed': {
    severity: 'error',
    title: 'A tool is gone',
    fix: 'Keep the old name until its callers have moved.',
    source: LIST,
  },
  'tool-added': { severity: 'note', title: 'A tool is new', fix: COMPATIBLE, source: LIST },
  'input-narrowed': {
    severity: 'error',
    title: 'The input accepts less',
    fix: 'Keep accepting the old arguments, or offer the stricter tool under a new name.',
    source: TOOL,
  },
  'execution-narrowed': {
    severity: 'error',
    title: 'The tool can no longer be called in a way that it could',
    fix: 'Set taskSupport to "optional" until its callers have moved.',
    source: `${LEGACY_SPEC}/basic/utilities/tasks#tool-level-negotiation`,
  },
  'input-widened': { severity: 'note', title: 'The input accepts more', fix: COMPATIBLE, source: TOOL },
  'input-dropped': {
    severity: 'warning',
    title: 'A parameter is no longer listed',
    fix: 'Check what the server does when a caller still sends it.',
    source: TOOL,
  },
  'default-changed': {
    severity: 'warning',
    title: 'A default changed',
    fix: 'Check the callers that leave the value out: the same call may now do something else.',
    source: TOOL,
  },
  'output-widened': {
    severity: 'error',
    title: 'The output promises less',
    fix: 'Keep the old promise, or offer the new result from a tool with a new name.',
    source: OUTPUT,
  },
  'output-removed': {
    severity: 'error',
    title: 'Part of the output is gone',
    fix: 'Keep returning and declaring it until nothing reads it.',
    source: OUTPUT,
  },
  'output-narrowed': { severity: 'note', title: 'The output promises more', fix: COMPATIBLE, source: OUTPUT },
  'closed-output-extended': {
    severity: 'warning',
    title: 'A closed output has a new property, or is now open',
    fix: 'Announce the change of list. A host that still holds the old schema rejects the new results.',
    source: OUTPUT,
  },
  'less-safe': {
    severity: 'warning',
    title: 'The tool claims to be less safe',
    fix: 'Tell the people who let it run without asking, or give it a new name.',
    source: ANNOTATIONS,
  },
  'annotations-changed': { severity: 'note', title: 'The annotations changed', fix: COMPATIBLE, source: ANNOTATIONS },
  'description-changed': {
    severity: 'warning',
    title: "The tool's description changed",
    fix: 'Read the new text: it changes when and how a model uses the tool.',
    source: TOOL,
  },
  'wording-changed': {
    severity: 'note',
    title: 'A label, an example or other help changed',
    fix: COMPATIBLE,
    source: TOOL,
  },
  unclassified: {
    severity: 'warning',
    title: 'A change that may or may not be compatible',
    fix: 'Compare the two definitions by hand.',
    source: TOOL,
  },
});
