/** These are heuristics, so none is an error. */
import { rulesOf, SPEC, warning } from '../rule.ts';

const SECURITY = `${SPEC}/server/tools#security-considerations`;

export const SAFETY = rulesOf('safety', {
  'invisible-characters': warning(
    'Text has characters that the model reads and people do not see',
    'Remove them. If the text comes from elsewhere, strip them before returning it.',
    SECURITY,
  ),
  'model-instructions': warning(
    'Text tries to steer the model behind the user’s back',
    'Say only what a tool does and when to use it. Mark text from elsewhere as untrusted data.',
    SECURITY,
  ),
  'secret-in-result': warning(
    'A reply holds what looks like a secret',
    'Redact it in the server, and replace it if it is real. Replies reach the model’s provider and the host’s logs.',
    SECURITY,
  ),
  'secret-in-definition': warning(
    'A tool’s definition or the server’s instructions hold what looks like a secret',
    'Take it out, and replace it if it is real. Every host that lists the tools gives it to the model’s provider.',
    SECURITY,
  ),
  'echoed-secret': warning(
    'The server sent back a secret from its own settings',
    'Keep variables and headers out of results and errors. Tapline masks the value, but a host gives it to the model.',
    SECURITY,
  ),
  'credential-in-config': warning(
    'A credential is written into the command line or the URL',
    'Pass it in an environment variable, or in a header.',
    `${SPEC}/basic/authorization#token-requirements`,
  ),
  'tool-changed': warning(
    'A tool changed after it was first listed',
    'Compare the two lists. The user approved the first definition, so give new behaviour a new name.',
    `${SPEC}/server/tools#list-changed-notification`,
  ),
  'name-collision': warning(
    'Another of your servers has a tool of the same name',
    'Make the name more specific, or do not use both servers in a host that adds no prefix.',
    `${SPEC}/server/tools#tool-names`,
  ),
  'repeated-calls': warning(
    'The client made the same call many times in a burst',
    'If an agent is looping, make the result say what to do next. Limit the rate of calls in the server.',
    SECURITY,
  ),
});
