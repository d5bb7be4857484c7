/** These are heuristics, so none is an error. */
import { rulesOf, SPEC } from '../rule.ts';

const SECURITY = `${SPEC}/server/tools#security-considerations`;

export const SAFETY = rulesOf('safety', {
  'invisible-characters': {
    severity: 'warning',
    title: 'Text has characters that the model reads and people do not see',
    fix: 'Remove them. If the text comes from elsewhere, strip them before returning it.',
    source: SECURITY,
  },
  'model-instructions': {
    severity: 'warning',
    title: 'Text tries to steer the model behind the user’s back',
    fix: 'Say only what a tool does and when to use it. Mark text from elsewhere as untrusted data.',
    source: SECURITY,
  },
  'secret-in-result': {
    severity: 'warning',
    title: 'A reply holds what looks like a secret',
    fix: 'Redact it in the server, and replace it if it is real. Replies reach the model’s provider and the host’s logs.',
    source: SECURITY,
  },
  'secret-in-definition': {
    severity: 'warning',
    title: 'A tool’s definition or the server’s instructions hold what looks like a secret',
    fix: 'Take it out, and replace it if it is real. Every host that lists the tools gives it to the model’s provider.',
    source: SECURITY,
  },
  'echoed-secret': {
    severity: 'warning',
    title: 'The server sent back a secret from its own settings',
    fix: 'Keep variables and headers out of results and errors. Tapline masks the value, but a host gives it to the model.',
    source: SECURITY,
  },
  'credential-in-config': {
    severity: 'warning',
    title: 'A credential is written into the command line or the URL',
    fix: 'Pass it in an environment variable, or in a header.',
    source: `${SPEC}/basic/authorization#token-requirements`,
  },
  'tool-changed': {
    severity: 'warning',
    title: 'A tool changed after it was first listed',
    fix: 'Compare the two lists. The user approved the first definition, so give new behaviour a new name.',
    source: `${SPEC}/server/tools#list-changed-notification`,
  },
  'name-collision': {
    severity: 'warning',
    title: 'Another of your servers has a tool of the same name',
    fix: 'Make the name more specific, or do not use both servers in a host that adds no prefix.',
    source: `${SPEC}/server/tools#tool-names`,
  },
  'repeated-calls': {
    severity: 'warning',
    title: 'The client made the same call many times in a burst',
    fix: 'If an agent is looping, make the result say what to do next. Limit the rate of calls in the server.',
    source: SECURITY,
  },
});
