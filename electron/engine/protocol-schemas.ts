/** The params of each method that a client can send, as JSON Schema, from the SDK's own definitions. */
import * as definitions from '@modelcontextprotocol/core';
import * as z from 'zod';

const SERVER_ONLY =
  /^(?:sampling\/|elicitation\/|roots\/list$|notifications\/(?:message|tools\/|resources\/|prompts\/|elicitation\/|subscriptions\/))/;

export function protocolSchemas(): Record<string, string> {
  const schemas: Record<string, string> = {};
  for (const definition of Object.values(definitions)) {
    const { method, params } = (definition as { shape?: { method?: z.ZodType; params?: z.ZodType } }).shape ?? {};
    const name = method instanceof z.ZodLiteral ? String(method.value) : undefined;
    if (name && params && !SERVER_ONLY.test(name))
      schemas[name] = JSON.stringify(z.toJSONSchema(params, { io: 'input', unrepresentable: 'any' }));
  }
  return schemas;
}
