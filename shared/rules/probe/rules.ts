/** What a probe finds. Unlike the other rules, these fire only on calls that the probe itself made. */
import { error, note, type RuleSet, rulesOf, SPEC, warning } from '../rule.ts';

const ERRORS = `${SPEC}/server/tools#error-handling`;
const SECURITY = `${SPEC}/server/tools#security-considerations`;
const OUTPUT = `${SPEC}/server/tools#output-schema`;

export const PROBE = rulesOf('probe', {
  crash: error(
    'A call ends the server',
    'Check the arguments first, and catch what the handler throws, in its callbacks and promises too. Answer with isError.',
    ERRORS,
  ),
  hang: error(
    'A call is never answered',
    'Answer on every path, and bound the work that an argument can ask for. If the tool is only slow, report progress, or give the probe a longer timeout.',
    ERRORS,
  ),
  'broken-reply': error(
    'A call gets no usable reply',
    'Answer every call with one valid JSON-RPC message that has its id, also when it fails.',
    ERRORS,
  ),
  'invalid-accepted': error(
    'Invalid input is accepted',
    'Validate the arguments against inputSchema and answer with isError, or change the schema to say what the tool takes.',
    SECURITY,
  ),
  'output-mismatch': error(
    'A result breaks outputSchema',
    'Return structuredContent that fits outputSchema on every path, or answer with isError.',
    OUTPUT,
  ),
  'stack-trace': error(
    'An error leaks a stack trace',
    'Log the trace to stderr, and answer with a sentence that tells the model what to change.',
    SECURITY,
  ),
  'stack-trace-in-result': warning(
    'A successful result holds a stack trace',
    'Unless the trace is the data that was asked for, log it to stderr and answer with isError.',
    SECURITY,
  ),
  'output-refused': warning(
    "The server's SDK refuses the tool's own result",
    'Have the handler return what outputSchema describes for these arguments, or an error of its own.',
    OUTPUT,
  ),
  'unhandled-exception': warning(
    "An error is the runtime's and not the tool's",
    'Handle this input, and answer with a sentence that tells the model what to change.',
    ERRORS,
  ),
  'unflagged-error': warning(
    'Invalid input is refused without isError',
    'Set isError on the result, so that a host can tell it from a success.',
    ERRORS,
  ),
  'lenient-input': warning(
    'The server is more lenient than its schema',
    'If that is meant, nothing needs to change. Otherwise validate strictly.',
    SECURITY,
  ),
  slow: warning(
    'A call did not end while the probe waited',
    'Bound the work that an argument can ask for. To see whether the call ends, give the probe more time.',
    `${SPEC}/basic/patterns/progress`,
  ),
  'asked-to-wait': note(
    'A tool waits as long as it is asked to',
    'Give the argument a maximum that hosts will wait for.',
    `${SPEC}/basic/patterns/progress`,
  ),
});

export type ProbeRule = keyof typeof PROBE;

export const PROBE_RULES: RuleSet = { name: 'Probing', rules: Object.values(PROBE) };
