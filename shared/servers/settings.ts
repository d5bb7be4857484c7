import type { Revision } from '../protocol/revisions.ts';

/** What to launch. The command is an argument list and never meets a shell. */
export interface Target {
  transport: 'stdio';
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  inheritEnv: boolean;
}

export interface ServerSettings {
  name: string;
  target: Target;
  protocol: 'auto' | Revision;
  timeoutSeconds: number;
}

export const DEFAULT_TIMEOUT_SECONDS = 60;
/** Timers overflow a little past 24 days. */
export const MAX_TIMEOUT_SECONDS = 2_000_000;

const LAUNCHER =
  /^(?:node|npx|npm|pnpm|yarn|bunx?|deno|tsx|python[\d.]*|py|uvx?|pipx|go|java|dotnet|cargo|docker|run|exec|dlx|env)$/;
const GENERIC = /^(?:index|main|server|app|cli|dist|build|out|src|bin|lib|__main__|\.+|)$/;

/** A short name from a command, such as `server-everything` from its npx line. */
export function suggestName(target: Target): string {
  const stem = (part: string): string => part.replace(/(?<=.)@.*$|\.(?:[cm]?[jt]s|py|jar|exe|cmd|bat|sh|go)$/, '');
  const words = [target.command, ...target.args].filter((word) => /^[\w@./\\~][\w@./\\:~ +-]*$/.test(word));
  const subject = words.map((word) => word.split(/[\\/]/).map(stem)).find((parts) => !LAUNCHER.test(parts.at(-1)!));
  const parts = [...target.cwd.split(/[\\/]/), ...(subject ?? [])];
  return parts.findLast((part) => !GENERIC.test(part)) ?? 'server';
}
