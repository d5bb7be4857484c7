import { expect, test } from './support/cli.ts';
import { script } from './support/tap.ts';

const SHAKES_HANDS_ONLY = script(`require('readline').createInterface(process.stdin).on('line', (line) => {
  const result = { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 'mute', version: '1' } };
  if (line.includes('"initialize"')) console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result }));
})`);

test('raw text that is owed a reply fails without one, and a notification does not', async ({ cli }) => {
  const texts = ['{"jsonrpc":"2.0","id":9,"method":"ping"}', '{oops', '{"jsonrpc":"2.0","method":"notifications/any"}'];
  const results = await Promise.all(
    texts.map((text) => cli.run(['send', '--raw', text, '--protocol', '2025-11-25', '--', ...SHAKES_HANDS_ONLY])),
  );
  const silence = { code: 3, stderr: expect.stringMatching(/No reply came in 2.*--timeout/) };
  expect(results).toMatchObject([silence, silence, { code: 0 }]);
});
