import type { ExportFormat } from '../../../shared/hosts/write-config.ts';
import { joinCommandLine } from '../../../shared/servers/command-line.ts';
import { DEFAULT_TIMEOUT_SECONDS } from '../../../shared/servers/settings.ts';
import { bundled } from '../bundled.ts';
import { demoTarget } from '../servers/demo-target.ts';

/** Every path is whole, and the Node is Tapline's own, so it works from a host that has no PATH. */
export async function launchOf(
  capture: string,
  name: string,
  latency: boolean,
  format: ExportFormat | 'command',
): Promise<string> {
  const target = { ...demoTarget(), args: [bundled('cli.cjs'), 'mock', capture, ...(latency ? ['--latency'] : [])] };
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
