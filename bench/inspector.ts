/** The official Inspector, installed on demand outside the project, with a Node that it can run on. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { recentNode } from '../scripts/lib/recent-node.js';
import { CACHE, npm } from '../scripts/lib/run.js';

export const INSPECTOR_VERSION = '2.19.0';

export function installInspector(): { node: string; script: string; nodeVersion: string } {
  const folder = path.join(CACHE, `inspector-${INSPECTOR_VERSION}`);
  const installed = path.join(folder, 'node_modules/@modelcontextprotocol/inspector');
  if (!fs.existsSync(installed)) {
    fs.mkdirSync(folder, { recursive: true });
    npm(['install', '--prefix', folder, `@modelcontextprotocol/inspector@${INSPECTOR_VERSION}`], folder);
  }
  const { bin } = JSON.parse(fs.readFileSync(path.join(installed, 'package.json'), 'utf8')) as {
    bin: Record<string, string>;
  };
  const node = recentNode();
  return {
    node,
    script: path.join(installed, bin['mcp-inspector']!),
    nodeVersion: execFileSync(node, ['--version'], { encoding: 'utf8' }).trim(),
  };
}

/** Its default list holds a remote server, so it always gets one of ours. */
export function inspectorConfig(scratch: string, [command, ...args]: string[]): string {
  const file = path.join(scratch, 'inspector.json');
  fs.writeFileSync(file, JSON.stringify({ mcpServers: { bench: { command, args } } }));
  return file;
}
