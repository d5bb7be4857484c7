/** Only a server that breaks a MUST earns an error. A client may be sending something wrong on purpose. */
import { LEGACY_SPEC, rulesOf, SPEC } from '../rule.ts';

const LIFECYCLE = `${LEGACY_SPEC}/basic/lifecycle`;
const PROGRESS = `${SPEC}/basic/patterns/progress`;
const PAGINATION = `${SPEC}/server/utilities/pagination`;
const HTTP = `${SPEC}/basic/transports/streamable-http`;

export const WIRE = rulesOf('wire', {
  timeout: {
    severity: 'warning',
    title: 'A request timed out',
    fix: 'Reply on every path of the handler, and flush the output. Send progress during slow work.',
    source: `${LIFECYCLE}#timeouts`,
  },
  'list-unanswered': {
    severity: 'error',
    title: 'A list was never answered',
    fix: 'Answer the list of each capability that the server declares, even when it is empty.',
    source: `${SPEC}/server/tools#capabilities`,
  },
  'slow-schema': {
    severity: 'warning',
    title: 'Checking a value against the schema takes too long',
    fix: 'Simplify its patterns and references. A host that validates with it would stall.',
    source: 'https://json-schema.org/draft/2020-12/json-schema-validation#section-10',
  },
  unanswered: {
    severity: 'warning',
    title: 'A request was left without a reply',
    fix: 'Catch failures in the handler and reply with an error, before the process or the stream ends.',
    source: `${SPEC}/basic#responses`,
  },
  'reserved-error-code': {
    severity: 'error',
    title: 'An error has a code that this revision forbids',
    fix: 'Use a standard code, such as -32602 for a missing resource, or one outside -32768 to -32000.',
    source: `${SPEC}/basic#error-codes`,
  },
  'error-data': {
    severity: 'error',
    title: 'An error lacks the data that its code requires',
    fix: 'Add the field to the error’s "data". The client needs it to try again.',
    source: `${SPEC}/basic#error-codes`,
  },
  'client-before-handshake': {
    severity: 'warning',
    title: 'The client sent a request before the handshake ended',
    fix: 'In the client, send initialize, wait for its result, and send notifications/initialized first.',
    source: `${LIFECYCLE}#initialization`,
  },
  'server-before-handshake': {
    severity: 'warning',
    title: 'The server sent a request before the handshake ended',
    fix: 'Wait for notifications/initialized before asking the client for anything.',
    source: `${LIFECYCLE}#initialization`,
  },
  'unknown-revision': {
    severity: 'warning',
    title: 'The server chose a revision that has no such handshake',
    fix: 'Answer initialize with the client’s revision if you support it, or else your latest up to 2025-11-25.',
    source: `${LIFECYCLE}#version-negotiation`,
  },
  'undeclared-feature': {
    severity: 'error',
    title: 'The server has a feature that it did not declare',
    fix: 'Add it to the server’s capabilities. Hosts do not ask for what is not declared.',
    source: `${SPEC}/server/tools#capabilities`,
  },
  'undeclared-notification': {
    severity: 'warning',
    title: 'The server sent a change notification that it did not declare',
    fix: 'Set listChanged or subscribe in the capability, or hosts may not listen for it.',
    source: `${LIFECYCLE}#capability-negotiation`,
  },
  'client-lacks-capability': {
    severity: 'error',
    title: 'The server asked for something that the client did not offer',
    fix: 'Check the client’s capabilities before asking, and do without or fail clearly.',
    source: `${LIFECYCLE}#operation`,
  },
  'client-lacks-capability-early': {
    severity: 'warning',
    title: 'The server asked for something that the client did not offer, before 2025-06-18 forbade it',
    fix: 'Check the client’s capabilities before asking, and do without or fail clearly.',
    source: 'https://modelcontextprotocol.io/specification/2025-03-26/basic/lifecycle#operation',
  },
  'server-lacks-capability': {
    severity: 'warning',
    title: 'The client asked for something that the server did not offer',
    fix: 'In the client, check the server’s capabilities before asking.',
    source: `${LIFECYCLE}#operation`,
  },
  'server-request': {
    severity: 'error',
    title: 'The server sent a request, which 2026-07-28 forbids',
    fix: 'Return a result with resultType "input_required", and put the request in inputRequests.',
    source: `${SPEC}/basic/patterns/mrtr`,
  },
  'input-required': {
    severity: 'error',
    title: 'An input_required result is not valid',
    fix: 'Return it only from tools/call, resources/read or prompts/get, with inputRequests or requestState.',
    source: `${SPEC}/basic/patterns/mrtr`,
  },
  'initialize-result': {
    severity: 'error',
    title: 'The result of initialize has the wrong shape',
    fix: 'Return protocolVersion, capabilities, and serverInfo with a name and a version.',
    source: `${LEGACY_SPEC}/schema#initializeresult`,
  },
  'discover-result': {
    severity: 'error',
    title: 'The result of server/discover has the wrong shape',
    fix: 'Return supportedVersions and capabilities.',
    source: `${SPEC}/server/discover`,
  },
  'list-result': {
    severity: 'error',
    title: 'A list has the wrong shape',
    fix: 'Correct the field, and leave out optional fields that are null. A host may drop the whole list.',
    source: `${SPEC}/schema#listresourcesresult`,
  },
  'tool-result': {
    severity: 'error',
    title: 'A tool’s result has the wrong shape',
    fix: 'Return "content" as a list of blocks, such as {"type": "text", "text": "…"}.',
    source: `${SPEC}/server/tools#tool-result`,
  },
  'resource-result': {
    severity: 'error',
    title: 'The result of resources/read has the wrong shape',
    fix: 'Return "contents" as a list whose entries have a uri, and text or a base64 blob.',
    source: `${SPEC}/server/resources#resource-contents`,
  },
  'prompt-result': {
    severity: 'error',
    title: 'The result of prompts/get has the wrong shape',
    fix: 'Return "messages", each with the role "user" or "assistant" and one content block.',
    source: `${SPEC}/server/prompts#promptmessage`,
  },
  'cursor-type': {
    severity: 'error',
    title: 'nextCursor is not a string',
    fix: 'Leave nextCursor out of the last page. Strict hosts refuse null, and lose the whole list.',
    source: PAGINATION,
  },
  'repeated-cursor': {
    severity: 'warning',
    title: 'A list leads back to a page that was already read',
    fix: 'Read the request’s cursor, and leave nextCursor out of the last page.',
    source: PAGINATION,
  },
  'paged-tools': {
    severity: 'note',
    title: 'The tools come in more than one page',
    fix: 'Return all tools in one page if you can. Some hosts read only the first.',
    source: PAGINATION,
  },
  'progress-token': {
    severity: 'error',
    title: 'Progress names a token that no open request gave',
    fix: 'Copy _meta.progressToken from the request, keeping its type. Send no progress without one.',
    source: PROGRESS,
  },
  'progress-value': {
    severity: 'error',
    title: 'Progress did not increase',
    fix: 'Send a number that is greater in each notification.',
    source: PROGRESS,
  },
  'progress-after-reply': {
    severity: 'error',
    title: 'Progress came after the reply',
    fix: 'Wait until each notification is sent, and stop any timer, before returning.',
    source: PROGRESS,
  },
  'client-progress': {
    severity: 'warning',
    title: 'The client sent progress that is not valid',
    fix: 'In the client, send rising progress, and only with the token of an open request.',
    source: `${LEGACY_SPEC}/basic/utilities/progress`,
  },
  'http-accepted': {
    severity: 'error',
    title: 'An accepted notification or reply did not get status 202',
    fix: 'Answer such a POST with 202 Accepted and no body.',
    source: `${LEGACY_SPEC}/basic/transports#sending-messages-to-the-server`,
  },
  'http-content-type': {
    severity: 'error',
    title: 'A reply has the wrong Content-Type',
    fix: 'Answer a request as application/json or text/event-stream.',
    source: `${HTTP}#sending-messages`,
  },
  'http-session-id': {
    severity: 'error',
    title: 'The session id has characters that are not allowed',
    fix: 'Use visible ASCII with no spaces, as in a UUID.',
    source: `${LEGACY_SPEC}/basic/transports#session-management`,
  },
  'http-error-status': {
    severity: 'error',
    title: 'An error came with the wrong HTTP status',
    fix: 'Send 404 with -32601, and 400 with -32020, -32021 and -32022.',
    source: `${HTTP}#protocol-version-header`,
  },
  'unknown-method': {
    severity: 'warning',
    title: 'A method outside the protocol was not refused as unknown',
    fix: 'Unless the method is an extension of yours, answer with status 404 and error -32601.',
    source: `${HTTP}#protocol-version-header`,
  },
  'missing-structured-content': {
    severity: 'error',
    title: 'A tool with an outputSchema returned no structuredContent',
    fix: 'Return structuredContent, set isError if the call failed, or remove the outputSchema.',
    source: `${SPEC}/server/tools#output-schema`,
  },
  'output-mismatch': {
    severity: 'error',
    title: 'structuredContent does not match the outputSchema',
    fix: 'Correct the result or the schema. Hosts that validate it fail the call.',
    source: `${SPEC}/server/tools#output-schema`,
  },
  'accepted-invalid-arguments': {
    severity: 'warning',
    title: 'The server accepted arguments that its inputSchema forbids',
    fix: 'Validate the arguments and return a result with isError, or loosen the schema.',
    source: `${SPEC}/server/tools#security-considerations`,
  },
  'rounded-integer': {
    severity: 'warning',
    title: 'JavaScript hosts will round an integer',
    fix: 'Send ids and other integers beyond 2^53 as strings.',
    source: 'https://www.rfc-editor.org/rfc/rfc8259#section-6',
  },
});
