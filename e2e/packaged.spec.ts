import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { ROOT } from './support/servers.ts';
import { expect, test } from './support/window.ts';

test('the packaged Linux app starts and calls a tool', async ({ open, scratch }) => {
  test.skip(process.platform !== 'linux', 'This is the Linux package.');
  test.setTimeout(300_000);
  execFileSync(process.execPath, [
    path.join(ROOT, 'scripts/package.js'),
    '--linux',
    'dir',
    `-c.directories.output=${scratch}/dist`,
  ]);
  const ui = await open({
    executablePath: path.join(
      scratch,
      `dist/linux-${process.arch === 'x64' ? '' : `${process.arch}-`}unpacked/tapline`,
    ),
  });
  await ui.button(/Try the demo server/).click();
  await ui.call('search_notes', { query: 'fees' });
  await expect(ui.outcome).toContainText('Fees are not returned');
});
