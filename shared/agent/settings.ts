export const MODEL_APIS = {
  anthropic: { name: 'Anthropic Messages', baseUrl: 'https://api.anthropic.com' },
  'openai-chat': { name: 'OpenAI-compatible Chat Completions', baseUrl: 'https://api.openai.com/v1' },
} as const;

export type ModelApi = keyof typeof MODEL_APIS;

export interface ModelSettings {
  api: ModelApi;
  baseUrl: string;
  model: string;
  system: string;
  /** For each turn. */
  maxTokens: number;
  /** For each message of the user's. */
  maxTurns: number;
  seesImages: boolean;
}

export const MOST_TURNS = 200;

export const NEW_MODEL: ModelSettings = {
  api: 'anthropic',
  baseUrl: MODEL_APIS.anthropic.baseUrl,
  model: '',
  system: '',
  maxTokens: 4096,
  maxTurns: 10,
  seesImages: true,
};

export const originOf = (baseUrl: string): string | undefined =>
  URL.canParse(baseUrl) ? new URL(baseUrl).origin : undefined;
