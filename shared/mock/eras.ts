/** Turns what a server said in one era into what it would say in the other. */
import { JsonSpan } from '../json/span.ts';
import { missingModernFields } from '../protocol/calls.ts';
import { type Era, INVALID_PARAMS, LEGACY_RESOURCE_NOT_FOUND, META } from '../protocol/revisions.ts';
import { withChanged, withoutMeta, withValue } from './edit.ts';

/** Nothing may be cached, or a client would not come back for the next answer of a sequence. */
const MODERN_FIELDS: Record<string, string> = { resultType: '"complete"', ttlMs: '0', cacheScope: '"private"' };

function withTools(result: string, change: (tool: string) => string): string {
  return withChanged(result, 'tools', (tools) => {
    const span = JsonSpan.of(tools);
    return span.type === 'array' ? `[${span.items.map(({ raw }) => change(raw)).join(',')}]` : tools;
  });
}

export function modernResult(method: string, result: string): string {
  const whole = missingModernFields(method, {}).reduce(
    (text, field) => (JsonSpan.of(text).get(field) ? text : withValue(text, [field], MODERN_FIELDS[field])),
    result,
  );
  return method === 'tools/list' ? withTools(whole, (tool) => withValue(tool, ['execution'], undefined)) : whole;
}

/** The legacy era allows only an object as structured content, and its clients refuse a whole list over one other schema. */
function legacyResult(method: string, result: string): string {
  const plain = missingModernFields(method, {}).reduce(
    (text, field) => withValue(text, [field], undefined),
    withoutMeta(result, META.serverInfo),
  );
  if (method === 'tools/list')
    return withTools(plain, (tool) =>
      JsonSpan.of(tool).get('outputSchema')?.get('type')?.string === 'object'
        ? tool
        : withValue(tool, ['outputSchema'], undefined),
    );
  const isAllowed = method !== 'tools/call' || JsonSpan.of(plain).get('structuredContent')?.type === 'object';
  return isAllowed ? plain : withValue(plain, ['structuredContent'], undefined);
}

/** Takes a whole reply of the other era. */
export function replyIn(era: Era, method: string, reply: string): string {
  if (era === 'legacy') return withChanged(reply, 'result', (result) => legacyResult(method, result));
  return JsonSpan.of(reply).get('error')?.get('code')?.raw === String(LEGACY_RESOURCE_NOT_FOUND)
    ? withValue(reply, ['error', 'code'], String(INVALID_PARAMS))
    : withChanged(reply, 'result', (result) => modernResult(method, result));
}
