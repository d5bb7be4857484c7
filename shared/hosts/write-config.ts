/** A server as a host's config entry. Each masked secret becomes a variable in that host's own syntax. */
import { stringify as stringifyToml } from 'smol-toml';
import { asObject, type JsonObject } from '../json/value.ts';
import { labelsIn, PLACEHOLDER, variableOf } from '../secrets/masker.ts';
import { shellWord } from '../servers/command-line.ts';
import type { ServerSettings, Target } from '../servers/settings.ts';
import { type HostId, HOSTS } from './hosts.ts';

export type ExportFormat = HostId | 'claude-mcp-add';

export interface Export {
  text: string;
  /** What the user still has to do, or what the host cannot express. */
  notes: string[];
}

const unlessEmpty = <T extends object>(value: T): T | undefined => (Object.keys(value).length > 0 ? value : undefined);
const soleVariable = (value: string, prefix: string = ''): string | undefined => {
  const [label] = labelsIn(value);
  return label && value === `${prefix}[masked:${label}]` ? variableOf(label) : undefined;
};

/** Codex expands nothing, but can forward a variable under its own name, or into a header. */
function codexEntry(target: Target): JsonObject {
  if (target.transport === 'stdio') {
    const forwarded = Object.keys(target.env).filter((name) => soleVariable(target.env[name]!));
    const env = Object.fromEntries(Object.entries(target.env).filter(([name]) => !forwarded.includes(name)));
    return {
      command: target.command,
      args: target.args,
      cwd: target.cwd,
      env_vars: unlessEmpty(forwarded),
      env: unlessEmpty(env),
    };
  }
  const bearer = target.headers.find(
    ([name, value]) => /^authorization$/i.test(name) && soleVariable(value, 'Bearer '),
  );
  const rest = target.headers.filter((header) => header !== bearer);
  return {
    url: target.url,
    bearer_token_env_var: bearer && soleVariable(bearer[1], 'Bearer '),
    http_headers: unlessEmpty(Object.fromEntries(rest.filter(([, value]) => !soleVariable(value)))),
    env_http_headers: unlessEmpty(
      Object.fromEntries(
        rest.filter(([, value]) => soleVariable(value)).map(([name, value]) => [name, soleVariable(value)]),
      ),
    ),
  };
}

function jsonEntry(target: Target, id: HostId, isSse: boolean): JsonObject {
  const isTyped = id === 'claude-code' || id === 'vscode' || id === 'inspector';
  if (target.transport === 'stdio') {
    return {
      type: isTyped ? 'stdio' : undefined,
      command: target.command,
      args: target.args,
      cwd: HOSTS[id].hasCwd ? target.cwd : undefined,
      env: unlessEmpty(target.env),
    };
  }
  if (id === 'claude-desktop')
    throw new Error("Claude Desktop's config file takes only commands. Add a URL in its settings, as a connector.");
  const type = isTyped || id === 'gemini-cli' ? (isSse ? 'sse' : 'http') : undefined;
  return {
    type,
    [id === 'windsurf' ? 'serverUrl' : 'url']: target.url,
    headers: unlessEmpty(Object.fromEntries(target.headers)),
  };
}

function addCommand({ name, target }: ServerSettings, isSse: boolean): string {
  // These two flags take any number of values, so the name goes before them.
  const words =
    target.transport === 'stdio'
      ? [
          '--transport',
          'stdio',
          name,
          ...Object.entries(target.env).flatMap(([key, value]) => ['--env', `${key}=${value}`]),
          '--',
          target.command,
          ...target.args,
        ]
      : [
          '--transport',
          isSse ? 'sse' : 'http',
          name,
          target.url,
          ...target.headers.flatMap(([key, value]) => ['--header', `${key}: ${value}`]),
        ];
  return ['claude', 'mcp', 'add', ...words].map(shellWord).join(' ');
}

export function writeConfig(given: ServerSettings, format: ExportFormat, isSse: boolean): Export {
  // Hosts build tool names from the server's, and allow only these characters in them.
  const settings = { ...given, name: given.name.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '') || 'server' };
  const { name, target } = settings;
  const host = HOSTS[format === 'claude-mcp-add' ? 'claude-code' : format];
  const variables = [...new Set(labelsIn(JSON.stringify({ ...target, oauth: undefined })).map(variableOf))].join(', ');
  const notes =
    target.transport === 'stdio' && !host.hasCwd
      ? [`${host.name} has no setting for the working folder, so relative paths were made whole.`]
      : [];
  if (format === 'claude-mcp-add')
    return {
      text: addCommand(settings, isSse),
      notes: [...notes, ...(variables ? [`Set ${variables} in the shell first.`] : [])],
    };

  const entry = format === 'codex' ? codexEntry(target) : jsonEntry(target, format, isSse);
  const config = { [host.key]: { [name]: entry } };
  const masked =
    format === 'codex' ? stringifyToml(JSON.parse(JSON.stringify(config))) : JSON.stringify(config, undefined, 2);
  const text = masked.replace(PLACEHOLDER, (_, label: string) =>
    (host.syntax[0] ?? '${NAME}').replace('NAME', variableOf(label)),
  );
  const forwarded = [entry.env_vars, entry.bearer_token_env_var, Object.values(asObject(entry.env_http_headers))];
  const toSet = host.syntax.length > 0 ? variables : forwarded.flat().filter(Boolean).join(', ');
  if (format === 'codex' && isSse) notes.push('Codex speaks Streamable HTTP, and this server speaks HTTP+SSE.');
  if (toSet) notes.push(`Set ${toSet} where ${host.name} runs.`);
  if (host.syntax.length === 0 && text !== masked)
    notes.push(`${host.name} does not expand variables there: replace each \${…} with its value.`);
  return { text, notes };
}
