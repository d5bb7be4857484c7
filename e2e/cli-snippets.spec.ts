import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { asCommand, asTypeScript, type CallToCopy } from '../shared/servers/snippets.ts';
import { expect, test } from './support/cli.ts';
import { CLI, modern, ROOT } from './support/servers.ts';

const run = promisify(execFile);
const TEXT = `it's "$HOME" \`id\` $(id) \${x} \\ !é\n`;

test('a copied call runs as a command and as TypeScript', async ({ scratch, home }) => {
  test.skip(process.platform === 'win32', 'The command is written for a POSIX shell.');
  const [command, ...args] = modern('--modern-only');
  const call: CallToCopy = {
    settings: {
      name: 'modern',
      target: { transport: 'stdio', command: command!, args, cwd: scratch, env: { A: TEXT }, inheritEnv: true },
      protocol: 'auto',
      timeoutSeconds: 60,
    },
    tool: 'route',
    args: JSON.stringify({ region: `${TEXT}[masked:api-key]` }),
    isModern: true,
    isSse: false,
  };
  const options = { cwd: scratch, env: { ...process.env, TAPLINE_HOME: home, API_KEY: 'a b', NODE: command, CLI } };
  const expected = `routed to ${TEXT}a b`;

  const shell = await run('sh', ['-c', `tapline() { "$NODE" "$CLI" "$@"; }\n${asCommand(call)}`], options);
  expect(shell.stdout).toContain(expected);

  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(scratch, 'node_modules'));
  fs.writeFileSync(path.join(scratch, 'call.mts'), asTypeScript(call));
  const script = await run(process.execPath, ['--import', 'tsx', 'call.mts'], options);
  expect(JSON.parse(script.stdout).content[0].text).toBe(expected);
});
