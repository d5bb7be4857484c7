import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './servers.ts';

export const loaded = [process.execPath, path.join(ROOT, 'e2e/servers/loaded.js')];

export const callsSent = (records: any[]) =>
  records.filter(({ from, kind, raw }) => from === 'client' && kind === 'frame' && raw.includes('"tools/call"'));

export function writeCalls(file: string, calls: Record<string, [tool: string, json: string]>) {
  const entries = Object.entries(calls).map(
    ([name, [tool, json]]) => `{"name":"${name}","tool":"${tool}","arguments":${json}}`,
  );
  fs.writeFileSync(file, `{"version":1,"calls":[${entries.join(',')}]}`);
}
