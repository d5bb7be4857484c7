import fs from 'node:fs';
import path from 'node:path';
import { eventsIn, expect, test, textOf } from './support/cli.ts';
import { familyIn, faulty, isAlive } from './support/servers.ts';

const surroundings = (result: { json: any }) => JSON.parse(textOf(result));
const posixOnly = () => test.skip(process.platform === 'win32', 'Needs a POSIX shell and signals.');

test('each way of failing to start has its own diagnosis', async ({ cli, scratch }) => {
  posixOnly();
  fs.writeFileSync(path.join(scratch, 'plain.sh'), '#!/bin/sh\n');
  fs.writeFileSync(path.join(scratch, 'crlf.sh'), '#!/bin/sh\r\n', { mode: 0o755 });
  const cases: [string[], RegExp][] = [
    [['--', 'no-such-launcher'], /not found on PATH \(ENOENT\)[^]*Searched:[^]*\/bin/],
    [['--', './plain.sh'], /not executable \(EACCES\)/],
    [['--', './crlf.sh'], /interpreter on its #! line was not found/],
    [['--cwd', 'nowhere', '--', 'node'], /working folder .*nowhere does not exist/],
    [
      ['--', ...faulty('--needs', 'DEMO_KEY')],
      /exited with code 3 before it finished the handshake[^]*DEMO_KEY is required/,
    ],
    [['--', process.execPath, 'server.js'], /Cannot find module[^]*server\.js → .*server\.js \(does not exist\)/],
  ];
  for (const [args, cause] of cases)
    expect(await cli.run(['list', ...args])).toMatchObject({
      code: 3,
      stdout: '',
      stderr: expect.stringMatching(cause),
    });
});

test("a launcher that only the login shell's PATH has is found, with a warning", async ({ cli, scratch }) => {
  posixOnly();
  fs.mkdirSync(path.join(scratch, 'bin'));
  fs.writeFileSync(path.join(scratch, 'bin/launcher'), `#!/bin/sh\nexec "${faulty().join('" "')}"\n`, { mode: 0o755 });
  fs.writeFileSync(path.join(scratch, '.profile'), `echo Welcome back\nexport PATH="${scratch}/bin:$PATH"\n`);
  const result = await cli.against(['launcher'], ['list'], {
    env: { PATH: '/usr/bin:/bin', HOME: scratch, SHELL: '/bin/sh' },
  });
  expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining("only on the login shell's PATH") });
  expect(eventsIn(result.records, 'launch')[0].data.file).toBe(path.join(scratch, 'bin/launcher'));
});

test('arguments arrive as they were given, through a launcher script in a folder with a space', async ({
  cli,
  scratch,
}) => {
  const folder = path.join(scratch, 'My Tools');
  fs.mkdirSync(folder);
  const line = `"${faulty().join('" "')}"`;
  fs.writeFileSync(path.join(folder, 'tool.cmd'), `@${line} %*\r\n`);
  if (process.platform !== 'win32')
    fs.writeFileSync(path.join(folder, 'tool'), `#!/bin/sh\nexec ${line} "$@"\n`, { mode: 0o755 });
  const args = ['a b', '', 'x&y', '{"k":1}', '$HOME', 'C:\\dir\\', '--json'];
  const result = await cli.against(['tool', ...args], ['call', 'surroundings', '--cwd', 'My Tools'], {
    env: { PATH: folder + path.delimiter + process.env.PATH },
  });
  expect(surroundings(result)).toMatchObject({ argv: args, cwd: folder });
});

test("a server gets a host's few variables, and the diagnosis names one that was held back", async ({ cli }) => {
  const env = { DEMO_KEY: 'from-the-parent' };
  const plain = await cli.against(
    faulty(),
    ['call', 'surroundings', '--env', 'MODE=a=b', '--env', 'OTHER=${DEMO_KEY}'],
    { env },
  );
  expect(surroundings(plain).env).toMatchObject({ MODE: 'a=b', PATH: expect.any(String) });
  expect(surroundings(plain).env).not.toHaveProperty('DEMO_KEY');
  expect(plain.stderr).toContain('OTHER holds a placeholder that nothing expanded');
  expect((await cli.against(faulty('--needs', 'DEMO_KEY'), ['list'], { env })).stderr).toContain(
    'Not passed: DEMO_KEY',
  );
  expect((await cli.against(faulty('--needs', 'DEMO_KEY'), ['list', '--inherit-env'], { env })).code).toBe(0);
});

for (const signal of ['SIGINT', 'SIGKILL'] as const) {
  test(`nothing of a stubborn process tree is left after ${signal}`, async ({ cli, scratch }) => {
    posixOnly();
    const file = path.join(scratch, 'family');
    const { child, output, done } = cli.start([
      'call',
      'slow',
      'steps=100',
      'pause=1200',
      '--',
      ...faulty('--family', file),
    ]);
    await expect.poll(() => [familyIn(file).length, output.stderr.includes('progress 1')]).toEqual([3, true]);
    child.kill(signal);
    await done;
    await expect.poll(() => familyIn(file).filter(isAlive)).toEqual([]);
  });
}

test('a stop closes stdin, then terminates, then kills, and records each step', async ({ cli, scratch }) => {
  posixOnly();
  const file = path.join(scratch, 'family');
  const { records } = await cli.against(faulty('--family', file), ['call', 'slow', 'steps=2', 'pause=500']);
  expect(
    records.filter(({ kind }) => kind === 'event').map(({ event, data }) => (event === 'signal' ? data.signal : event)),
  ).toEqual(['launch', 'close', 'SIGTERM', 'SIGKILL', 'exit']);
  expect(familyIn(file).filter(isAlive)).toEqual([]);
});
