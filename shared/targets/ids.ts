/** The model APIs and hosts that a catalog is checked against. */
export const TARGET_NAMES = {
  anthropic: 'Anthropic API',
  'anthropic-strict': 'Anthropic strict',
  openai: 'OpenAI API',
  'openai-strict': 'OpenAI strict',
  gemini: 'Gemini API',
  bedrock: 'Bedrock',
  'claude-code': 'Claude Code',
  'claude-desktop': 'Claude Desktop',
  cursor: 'Cursor',
  vscode: 'VS Code',
  codex: 'Codex',
  'gemini-cli': 'Gemini CLI',
  windsurf: 'Windsurf',
} as const;

export type TargetId = keyof typeof TARGET_NAMES;
export const TARGET_IDS = Object.keys(TARGET_NAMES) as TargetId[];
