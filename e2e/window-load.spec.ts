import fs from 'node:fs';
import path from 'node:path';
import { joinCommandLine } from '../shared/servers/command-line.ts';
import { expect, test } from './support/cli.ts';
import { loaded, writeCalls } from './support/load.ts';
import { filesUnder } from './support/servers.ts';

test('a saved call is put under load, compared, stopped, and outlives its server', async ({
  ui,
  cli,
  scratch,
  home,
}) => {
  const file = path.join(scratch, 'calls.json');
  const run = ui.region('Load run');
  const start = async (call: string) => {
    await ui.field('Saved call').selectOption(call);
    await ui.button('Start load').click();
  };
  await ui.launch(`LOADED_TOKEN=canary-0123456789 ${joinCommandLine(loaded, false)}`);
  await ui.tab('Load').click();
  await ui.button('Choose a tool').click();
  await ui.openTool('read');
  await ui.button('Save call').click();
  await ui.field('Name').fill('Plain');
  await ui.field('File').fill(file);
  await ui.button('Save').click();
  await ui.region('Saved calls').getByRole('listitem').hover();
  await ui.button('Load Plain…').click();

  await ui.field('Count').fill('500001');
  await expect(ui.page.getByRole('alert')).toContainText('from 1 to 500,000');
  await ui.field('Count').fill('300');
  await ui.field('Count').press('Enter');
  await expect(run).toContainText('Done: 300 calls');
  await expect(ui.region('Totals')).toContainText('ok300');
  await expect(run.getByRole('img', { name: /^Latency over time/ })).toBeVisible();

  writeCalls(file, {
    Plain: ['read', '{}'],
    Secret: ['write', '{"key":"[masked:LOADED_TOKEN]"}'],
    Stall: ['read', '{"answers":0}'],
    Crash: ['read', '{"dieAt":340}'],
  });
  await ui.field('Saved call').selectOption('Secret');
  await expect(ui.button('Start load')).toBeDisabled();
  await ui.field('Pace').selectOption('Fixed rate');
  await ui.field('Calls a second').fill('200');
  await ui.field('Count').fill('20');
  await ui.page.getByRole('checkbox', { name: /^Allow writes/ }).check();
  await ui.button('Start load').click();
  await expect(run.getByRole('table', { name: 'Errors' })).toContainText('Expired: [masked:LOADED_TOKEN]tool error20');
  await expect(ui.button('Start load')).toBeDisabled();

  await ui.field('Pace').selectOption('Fixed concurrency');
  await start('Stall');
  await expect(run).toContainText('Running: 4 calls');
  await ui.button('Stop load').click();
  await expect(run).toContainText(/Stopped: 4 calls.*cancelled4/);
  await start('Crash');
  await expect(run).toContainText(/Ended early.*code 9.*Out of file handles.*ok15/s);
  await expect(ui.button('Start the server')).toBeVisible();
  await ui.button(/^Run 1: Plain/).click();
  await expect(run).toContainText('Done: 300 calls');

  await ui.filter('is:event "Load on"');
  await expect(ui.rows('Load on')).toHaveCount(8);
  const stored = filesUnder(home).filter((one) => /\.(?:json|tapline)$/.test(one));
  expect(stored.filter((one) => fs.readFileSync(one, 'utf8').includes('canary'))).toEqual([]);
  expect(stored.filter((one) => path.basename(path.dirname(one)) === 'history')).toEqual([]);

  const env = { LOADED_TOKEN: 'canary-0123456789' };
  const saved = await cli.run(['load', 'Plain', '--json', '--server', 'loaded'], { env });
  expect(saved.json).toMatchObject({ name: 'Plain', tool: 'read', counts: { ok: 100 } });
});
