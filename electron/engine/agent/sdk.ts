/** What the adapters of both SDKs share. */
import type { ModelReply, ModelRequest } from '../../../shared/agent/conversation.ts';
import { modelFetch } from './fetch.ts';
import type { Endpoint } from './model-store.ts';

export interface Adapter {
  models(signal: AbortSignal): AsyncIterable<{ id: string }>;
  /** Fills in the reply, and yields each time that it grew. */
  stream(model: string, request: ModelRequest, reply: ModelReply, signal: AbortSignal): AsyncIterable<void>;
}

export const JSON_BODY = { 'content-type': 'application/json' };

/** Retries are Tapline's, so that they can be shown. */
export const clientOptions = ({ baseUrl, key }: Endpoint) =>
  ({
    baseURL: baseUrl,
    // With no key, one SDK refuses to start and the other looks for a profile on disk.
    apiKey: key || 'none',
    defaultHeaders: key ? {} : { Authorization: null },
    maxRetries: 0,
    logLevel: 'off',
    fetch: modelFetch,
  }) as const;

/** The SDKs read the environment as they are constructed, and no option keeps its headers out. */
export function withoutEnvironment<Client>(construct: () => Client): Client {
  const { env } = process;
  process.env = {};
  try {
    return construct();
  } finally {
    process.env = env;
  }
}
