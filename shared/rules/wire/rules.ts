/** Only a server that breaks a MUST earns an error. A client may be sending something wrong on purpose. */
import { error, LEGACY_SPEC, note, rulesOf, SPEC, warning } from '../rule.ts';

const LIFECYCLE = `${LEGACY_SPEC}/basic/lifecycle`;
const PROGRESS = `${SPEC}/basic/patterns/progress`;
const PAGINATION = `${SPEC}/server/utilities/pagination`;
const HTTP = `${SPEC}/basic/transports/streamable-http`;

export const WIRE = rulesOf('wire', {
  timeout: warning(
    'A request timed out',
    'Reply on every path of the handler, and flush the output. Send progress during slow work.',
    `${LIFECYCLE}#timeouts`,
  ),
  'list-unanswered': error(
    'A list was never answered',
    'Answer the list of each capability that the server declares, even when it is empty.',
    `${SPEC}/server/tools#capabilities`,
  ),
  'slow-schema': warning(
    'Checking a value against the schema takes too long',
    'Simplify its patterns and references. A host that validates with it would stall.',
    'https://json-schema.org/draft/2020-12/json-schema-validation#section-10',
  ),
  unanswered: warning(
    'A request was left without a reply',
    'Catch failures in the handler and reply with an error, before the process or the stream ends.',
    `${SPEC}/basic#responses`,
  ),
  'reserved-error-code': error(
    'An error has a code that this revision forbids',
    'Use a standard code, such as -32602 for a missing resource, or one outside -32768 to -32000.',
    `${SPEC}/basic#error-codes`,
  ),
  'error-data': error(
    'An error lacks the data that its code requires',
    'Add the field to the error’s "data". The client needs it to try again.',
    `${SPEC}/basic#error-codes`,
  ),
  'client-before-handshake': warning(
    'The client sent a request before the handshake ended',
    'In the client, send initialize, wait for its result, and send notifications/initialized first.',
    `${LIFECYCLE}#initialization`,
  ),
  'server-before-handshake': warning(
    'The server sent a request before the handshake ended',
    'Wait for notifications/initialized before asking the client for anything.',
    `${LIFECYCLE}#initialization`,
  ),
  'unknown-revision': warning(
    'The server chose a revision that has no such handshake',
    'Answer initialize with the client’s revision if you support it, or else your latest up to 2025-11-25.',
    `${LIFECYCLE}#version-negotiation`,
  ),
  'undeclared-feature': error(
    'The server has a feature that it did not declare',
    'Add it to the server’s capabilities. Hosts do not ask for what is not declared.',
    `${SPEC}/server/tools#capabilities`,
  ),
  'undeclared-notification': warning(
    'The server sent a change notification that it did not declare',
    'Set listChanged or subscribe in the capability, or hosts may not listen for it.',
    `${LIFECYCLE}#capability-negotiation`,
  ),
  'client-lacks-capability': error(
    'The server asked for something that the client did not offer',
    'Check the client’s capabilities before asking, and do without or fail clearly.',
    `${LIFECYCLE}#operation`,
  ),
  'client-lacks-capability-early': warning(
    'The server asked for something that the client did not offer, before 2025-06-18 forbade it',
    'Check the client’s capabilities before asking, and do without or fail clearly.',
    'https://modelcontextprotocol.io/specification/2025-03-26/basic/lifecycle#operation',
  ),
  'server-lacks-capability': warning(
    'The client asked for something that the server did not offer',
    'In the client, check the server’s capabilities before asking.',
    `${LIFECYCLE}#operation`,
  ),
  'server-request': error(
    'The server sent a request, which 2026-07-28 forbids',
    'Return a result with resultType "input_required", and put the request in inputRequests.',
    `${SPEC}/basic/patterns/mrtr`,
  ),
  'input-required': error(
    'An input_required result is not valid',
    'Return it only from tools/call, resources/read or prompts/get, with inputRequests or requestState.',
    `${SPEC}/basic/patterns/mrtr`,
  ),
  'initialize-result': error(
    'The result of initialize has the wrong shape',
    'Return protocolVersion, capabilities, and serverInfo with a name and a version.',
    `${LEGACY_SPEC}/schema#initializeresult`,
  ),
  'discover-result': error(
    'The result of server/discover has the wrong shape',
    'Return supportedVersions and capabilities.',
    `${SPEC}/server/discover`,
  ),
  'list-result': error(
    'A list has the wrong shape',
    'Correct the field, and leave out optional fields that are null. A host may drop the whole list.',
    `${SPEC}/schema#listresourcesresult`,
  ),
  'tool-result': error(
    'A tool’s result has the wrong shape',
    'Return "content" as a list of blocks, such as {"type": "text", "text": "…"}.',
    `${SPEC}/server/tools#tool-result`,
  ),
  'resource-result': error(
    'The result of resources/read has the wrong shape',
    'Return "contents" as a list whose entries have a uri, and text or a base64 blob.',
    `${SPEC}/server/resources#resource-contents`,
  ),
  'prompt-result': error(
    'The result of prompts/get has the wrong shape',
    'Return "messages", each with the role "user" or "assistant" and one content block.',
    `${SPEC}/server/prompts#promptmessage`,
  ),
  'cursor-type': error(
    'nextCursor is not a string',
    'Leave nextCursor out of the last page. Strict hosts refuse null, and lose the whole list.',
    PAGINATION,
  ),
  'repeated-cursor': warning(
    'A list leads back to a page that was already read',
    'Read the request’s cursor, and leave nextCursor out of the last page.',
    PAGINATION,
  ),
  'paged-tools': note(
    'The tools come in more than one page',
    'Return all tools in one page if you can. Some hosts read only the first.',
    PAGINATION,
  ),
  'progress-token': error(
    'Progress names a token that no open request gave',
    'Copy _meta.progressToken from the request, keeping its type. Send no progress without one.',
    PROGRESS,
  ),
  'progress-value': error('Progress did not increase', 'Send a number that is greater in each notification.', PROGRESS),
  'progress-after-reply': error(
    'Progress came after the reply',
    'Wait until each notification is sent, and stop any timer, before returning.',
    PROGRESS,
  ),
  'client-progress': warning(
    'The client sent progress that is not valid',
    'In the client, send rising progress, and only with the token of an open request.',
    `${LEGACY_SPEC}/basic/utilities/progress`,
  ),
  'http-accepted': error(
    'An accepted notification or reply did not get status 202',
    'Answer such a POST with 202 Accepted and no body.',
    `${LEGACY_SPEC}/basic/transports#sending-messages-to-the-server`,
  ),
  'http-content-type': error(
    'A reply has the wrong Content-Type',
    'Answer a request as application/json or text/event-stream.',
    `${HTTP}#sending-messages`,
  ),
  'http-session-id': error(
    'The session id has characters that are not allowed',
    'Use visible ASCII with no spaces, as in a UUID.',
    `${LEGACY_SPEC}/basic/transports#session-management`,
  ),
  'http-error-status': error(
    'An error came with the wrong HTTP status',
    'Send 404 with -32601, and 400 with -32020, -32021 and -32022.',
    `${HTTP}#protocol-version-header`,
  ),
  'unknown-method': warning(
    'A method outside the protocol was not refused as unknown',
    'Unless the method is an extension of yours, answer with status 404 and error -32601.',
    `${HTTP}#protocol-version-header`,
  ),
  'missing-structured-content': error(
    'A tool with an outputSchema returned no structuredContent',
    'Return structuredContent, set isError if the call failed, or remove the outputSchema.',
    `${SPEC}/server/tools#output-schema`,
  ),
  'output-mismatch': error(
    'structuredContent does not match the outputSchema',
    'Correct the result or the schema. Hosts that validate it fail the call.',
    `${SPEC}/server/tools#output-schema`,
  ),
  'accepted-invalid-arguments': warning(
    'The server accepted arguments that its inputSchema forbids',
    'Validate the arguments and return a result with isError, or loosen the schema.',
    `${SPEC}/server/tools#security-considerations`,
  ),
  'rounded-integer': warning(
    'JavaScript hosts will round an integer',
    'Send ids and other integers beyond 2^53 as strings.',
    'https://www.rfc-editor.org/rfc/rfc8259#section-6',
  ),
});
