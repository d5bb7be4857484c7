/** The programs whose MCP settings Tapline reads and writes. docs/hosts.md has the sources. */

export interface Host {
  name: string;
  /** The member that holds the servers. */
  key: string;
  /** Where its files are: `~` is the home folder, `APP` the system's folder for settings, and the rest are in a project. */
  files: string[];
  /** Which of the ways of writing a variable it expands. */
  syntax: ('${NAME}' | '$NAME' | '${env:NAME}')[];
  hasCwd?: boolean;
  /** It passes a server all of its own environment. */
  inheritsEnv?: boolean;
  /** Its timeout's member, and how many of its units make a second. */
  timeout?: [key: string, perSecond: number];
}

const table = {
  'claude-desktop': {
    name: 'Claude Desktop',
    key: 'mcpServers',
    files: ['APP/Claude/claude_desktop_config.json'],
    syntax: [],
  },
  'claude-code': {
    name: 'Claude Code',
    key: 'mcpServers',
    files: ['~/.claude.json', '.mcp.json'],
    syntax: ['${NAME}'],
    inheritsEnv: true,
    timeout: ['timeout', 1000],
  },
  cursor: {
    name: 'Cursor',
    key: 'mcpServers',
    files: ['~/.cursor/mcp.json', '.cursor/mcp.json'],
    syntax: ['${env:NAME}'],
  },
  vscode: {
    name: 'VS Code',
    key: 'servers',
    files: ['APP/Code/User/mcp.json', '.vscode/mcp.json'],
    syntax: ['${env:NAME}'],
    hasCwd: true,
    inheritsEnv: true,
  },
  windsurf: {
    name: 'Windsurf',
    key: 'mcpServers',
    files: [
      '~/.codeium/windsurf/mcp_config.json',
      '~/.config/devin/mcp_config.json',
      'APP/devin/mcp_config.json',
      '.devin/mcp_config.json',
    ],
    syntax: ['${env:NAME}'],
  },
  codex: {
    name: 'Codex',
    key: 'mcp_servers',
    files: ['~/.codex/config.toml', '.codex/config.toml'],
    syntax: [],
    hasCwd: true,
    timeout: ['tool_timeout_sec', 1],
  },
  'gemini-cli': {
    name: 'Gemini CLI',
    key: 'mcpServers',
    files: ['~/.gemini/settings.json', '.gemini/settings.json'],
    syntax: ['${NAME}', '$NAME'],
    hasCwd: true,
    timeout: ['timeout', 1000],
  },
  zed: {
    name: 'Zed',
    key: 'context_servers',
    files: ['~/.config/zed/settings.json', 'APP/Zed/settings.json'],
    syntax: [],
    timeout: ['timeout', 1],
  },
  inspector: {
    name: 'Inspector',
    key: 'mcpServers',
    files: ['~/.mcp-inspector/mcp.json'],
    syntax: [],
    hasCwd: true,
    timeout: ['requestTimeout', 1000],
  },
} satisfies Record<string, Host>;

export type HostId = keyof typeof table;
export const HOSTS: Record<HostId, Host> = table;
export const HOST_IDS = Object.keys(HOSTS) as HostId[];

/** For a snippet, or a file that is not where any host keeps one. */
export const ANY_HOST: Host = {
  name: 'MCP config',
  key: 'mcpServers',
  files: [],
  syntax: ['${NAME}', '${env:NAME}'],
  timeout: ['requestTimeout', 1000],
};

/** By the end of its path, or else by a member that only one host uses. */
export function hostOf(path: string | undefined, config: object): Host {
  const slashed = `/${path?.replaceAll('\\', '/')}`;
  const ends = (file: string): boolean => slashed.endsWith(`/${file.replace(/^(?:~|APP)\//, '')}`);
  const hosts = Object.values(HOSTS);
  if (slashed.endsWith('/claude_desktop_config.json')) return HOSTS['claude-desktop'];
  return (
    hosts.find(({ files }) => files.some(ends)) ??
    hosts.find(({ key }) => key !== ANY_HOST.key && key in config) ??
    ANY_HOST
  );
}
