/** What the timeline finds by itself as it pairs frames, as rules. */
import { type ProblemId, PROBLEMS } from '../capture/problems.ts';
import { type Rule, type RuleSet, SPEC } from './rule.ts';

const MESSAGES = `${SPEC}/basic`;
const TRANSPORTS = `${SPEC}/basic/transports`;

const TABLE: [ProblemId, name: string, fix: string, source: string][] = [
  ['streamNoise', 'not-json', 'Send one JSON-RPC message in each body or event, and log elsewhere.', TRANSPORTS],
  [
    'clientNoise',
    'client-not-json',
    'Have the client write one JSON-RPC message a line, and nothing else.',
    TRANSPORTS,
  ],
  [
    'invalid',
    'not-json-rpc',
    'Give each message "jsonrpc":"2.0", and each reply its id and one of result and error.',
    MESSAGES,
  ],
  ['tooDeep', 'too-deep', 'Flatten the value, or send it as text.', 'https://www.rfc-editor.org/rfc/rfc8259#section-9'],
  [
    'orphan',
    'unmatched-reply',
    'Answer each request once, with its id unchanged, and answer no notification.',
    MESSAGES,
  ],
  ['reusedId', 'id-reused', 'Give each request a new id.', MESSAGES],
  ['encoding', 'not-utf-8', 'Write UTF-8 whatever the system’s code page. In Python, set PYTHONUTF8=1.', TRANSPORTS],
  ['incomplete', 'missing-fields', 'Add the missing fields, or upgrade to an SDK that speaks 2026-07-28.', MESSAGES],
  [
    'unreadable',
    'damaged-capture',
    'Record it again. Whatever that line held has not been checked.',
    'https://jsonlines.org',
  ],
  ['bom', 'bom', 'Use a UTF-8 writer that emits no byte order mark.', TRANSPORTS],
  ['crlf', 'crlf', 'Write a line feed alone. On Windows, put stdout in binary mode.', TRANSPORTS],
  ['unterminated', 'no-newline', 'End each frame with a line feed, and flush.', TRANSPORTS],
];

/** The timeline is lenient about these, but the specification says MUST. */
const MUSTS: ReadonlySet<ProblemId> = new Set(['incomplete', 'unterminated', 'reusedId']);

export const RULE_OF_PROBLEM: ReadonlyMap<ProblemId, Rule> = new Map(
  TABLE.map(([problem, name, fix, source]) => {
    const { title, severity } = PROBLEMS[problem];
    return [problem, { id: `frame/${name}`, severity: MUSTS.has(problem) ? 'error' : severity, title, fix, source }];
  }),
);

export const FRAME_RULES: RuleSet = { name: 'Frames', rules: [...RULE_OF_PROBLEM.values()] };
