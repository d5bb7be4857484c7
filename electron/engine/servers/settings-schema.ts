import * as z from 'zod/mini';
import { REVISIONS } from '../../../shared/protocol/revisions.ts';
import { MAX_TIMEOUT_SECONDS, type ServerSettings } from '../../../shared/servers/settings.ts';

export const settingsSchema: z.ZodMiniType<ServerSettings> = z.object({
  name: z.string().check(z.minLength(1)),
  target: z.object({
    transport: z.literal('stdio'),
    command: z.string().check(z.minLength(1)),
    args: z.array(z.string()),
    cwd: z.string(),
    env: z.record(z.string(), z.string()),
    inheritEnv: z.boolean(),
  }),
  protocol: z.enum(['auto', ...REVISIONS]),
  timeoutSeconds: z.number().check(z.positive(), z.lte(MAX_TIMEOUT_SECONDS)),
});

/** Returns the checked value, or throws an error that names the field. */
export function checked<T>(schema: z.ZodMiniType<T>, value: unknown): T {
  const result = z.safeParse(schema, value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Error(
    `${issue!.path.join('.') || 'The value'} is missing or not valid${issue!.code === 'invalid_type' ? `: expected ${issue!.expected}` : ''}.`,
  );
}
