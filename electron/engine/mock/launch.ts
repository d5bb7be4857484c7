import os from 'node:os';
import type { ExportFormat } from '../../../shared/hosts/write-config.ts';
import { joinCommandLine } from '../../../shared/servers/command-line.ts';
import { DEFAULT_TIMEOUT_SECONDS, type StdioTarget } from '../../../shared/servers/settings.ts';
import { keepRuntime, ownCommand } from '../install/runtime.ts';

/** It starts as a tap does, so it works from a host that has no PATH. */
export async function launchOf(
  capture: string,
  name: string,
  latency: boolean,
  format: ExportFormat | 'command',
): Promise<string> {
  await keepRuntime();
  const { command, script, env } = ownCommand();
  const args = [script, 'mock', capture, ...(latency ? ['--latency'] : [])];
  const target: StdioTarget = { transport: 'stdio', command, args, env, cwd: os.homedir(), inheritEnv: false };
  if (format !== 'command') {
    const { writeConfig } = await import('../../../shared/hosts/write-config.ts');
    return writeConfig(
      { name: `${name}-mock`, target, protocol: 'auto', timeoutSeconds: DEFAULT_TIMEOUT_SECONDS },
      format,
      false,
    ).text;
  }
  const windows = process.platform === 'win32';
  const variables = Object.entries(target.env).map(([key, value]) =>
    windows ? `set ${key}=${value}&&` : `${key}=${value}`,
  );
  return [...variables, joinCommandLine([target.command, ...target.args], windows)].join(' ');
}
