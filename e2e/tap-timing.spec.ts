import { once } from 'node:events';
import { expect, test } from './support/cli.ts';
import { recordsIn } from './support/servers.ts';

test('a tap never records a call as quicker than the server was', async ({ cli, scratch }) => {
  const busy = `readline.createInterface(process.stdin).on('line', (line) => {
    for (const end = performance.now() + 2; performance.now() < end; );
    console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: {} }));
  });`;
  const file = `${scratch}/busy.tapline`;
  const { child, done } = cli.start(['tap', '--record', file, '--', process.execPath, '-e', busy]);
  for (let id = 0; id < 100; id++) {
    child.stdin.write(`{"jsonrpc":"2.0","id":${id},"method":"ping"}\n`);
    await once(child.stdout, 'data');
  }
  child.stdin.end();
  await done;
  const times = recordsIn(file)
    .filter(({ kind }) => kind === 'frame')
    .map(({ t }) => t);
  expect(times).toHaveLength(200);
  expect(times.filter((t, index) => index % 2 === 1 && t - times[index - 1] < 1.99)).toEqual([]);
});
