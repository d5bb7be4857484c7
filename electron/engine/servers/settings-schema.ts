import * as z from 'zod/mini';
import { REVISIONS } from '../../../shared/protocol/revisions.ts';
import {
  FEATURES,
  GRANTS,
  LOG_LEVELS,
  MAX_TIMEOUT_SECONDS,
  type ServerSettings,
} from '../../../shared/servers/settings.ts';

const text = z.string();
const maybeText = z.optional(text);

const stdioTarget = z.object({
  transport: z.literal('stdio'),
  command: text.check(z.minLength(1)),
  args: z.array(text),
  cwd: text,
  env: z.record(text, text),
  inheritEnv: z.boolean(),
});

const httpTarget = z.object({
  transport: z.literal('http'),
  url: text.check(z.regex(/^https?:\/\//i)),
  headers: z.array(z.tuple([text, text])),
  tls: z.object({ ca: maybeText, cert: maybeText, key: maybeText }),
  oauth: z.object({
    grant: z.optional(z.enum(GRANTS)),
    clientId: maybeText,
    clientSecret: maybeText,
    privateKeyFile: maybeText,
    clientMetadataUrl: maybeText,
    scope: maybeText,
    redirectUri: maybeText,
    idpTokenEndpoint: maybeText,
    idpClientId: maybeText,
    idToken: maybeText,
  }),
});

export const settingsSchema: z.ZodMiniType<ServerSettings> = z.object({
  name: text.check(z.minLength(1)),
  target: z.discriminatedUnion('transport', [stdioTarget, httpTarget]),
  protocol: z.enum(['auto', ...REVISIONS]),
  timeoutSeconds: z.number().check(z.positive(), z.lte(MAX_TIMEOUT_SECONDS)),
  client: z.optional(
    z.object({
      name: maybeText,
      version: maybeText,
      features: z.optional(z.array(z.enum(FEATURES))),
      roots: z.optional(z.array(text)),
      logLevel: z.optional(z.enum(LOG_LEVELS)),
      recorded: z.optional(
        z.object({ revision: text, info: z.record(text, z.unknown()), capabilities: z.record(text, z.unknown()) }),
      ),
    }),
  ),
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
