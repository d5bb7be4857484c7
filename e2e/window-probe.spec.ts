import fs from 'node:fs';
import path from 'node:path';
import { addRule } from './support/breakpoints.ts';
import { brittle } from './support/probe.ts';
import { expect, test } from './support/window.ts';

test('a finding leads to its row, its form and a saved call', async ({ open, scratch }) => {
  const ui = await open({ args: ['--cwd', scratch, '--', ...brittle('divide', 'leak', 'curious', 'wipe')] });
  await ui.tab('Probe').click();
  await expect(ui.field('divide')).toBeChecked();
  await expect(ui.field('wipe')).not.toBeChecked();
  await ui.button('Start probe').click();
  await expect(ui.field('Outcome of the probe')).toHaveText('2 errors, 0 warnings, 0 notes', { timeout: 30_000 });
  await expect(ui.button('Start probe')).toBeVisible({ timeout: 30_000 });
  await expect(ui.region('Findings of the probe')).toContainText('to 3 tools');
  const crash = ui.page.getByRole('article', { name: 'probe/crash in divide' });
  await crash.getByRole('button', { name: 'Save call' }).click();
  const file = path.join(scratch, 'brittle.calls.json');
  await expect.poll(() => fs.existsSync(file)).toBe(true);
  expect(JSON.parse(fs.readFileSync(file, 'utf8')).calls).toMatchObject([
    { tool: 'divide', arguments: { op: '/', by: 0 } },
  ]);
  await crash.getByRole('button', { name: 'Show on timeline' }).click();
  await expect(ui.page.getByRole('row', { selected: true })).toContainText(/divide.*by: 0/);
  await ui.tab('Probe').click();
  await crash.getByRole('button', { name: 'Open in form' }).click();
  await expect(ui.field('by')).toHaveValue('0');
});

test('a tool that writes is called once it is ticked, and Stop keeps the findings', async ({ ui }) => {
  await ui.launch(brittle('lax', 'forget', 'wipe'));
  await ui.tab('Probe').click();
  await ui.field('wipe').check();
  await ui.field('Seconds to a hang').fill('100');
  await ui.button('Start probe').click();
  await expect(ui.region('Findings of the probe')).toContainText('Waiting for forget', { timeout: 30_000 });
  await ui.button('Stop probe').click();
  await expect(ui.region('Findings of the probe')).toContainText(/to 3 tools.*It was stopped/);
  await expect(ui.page.getByRole('article', { name: 'probe/invalid-accepted in lax' })).toContainText('{"count":11}');
});

test('a breakpoint ends a load run or a probe, and neither starts beside one or the other', async ({
  open,
  scratch,
}) => {
  const ui = await open({ args: ['--cwd', scratch, '--', ...brittle('forget')] });
  await ui.openTool('forget');
  await ui.field('page').fill('-1');
  await ui.button('Save call').click();
  await ui.field('Name').fill('Stall');
  await ui.button('Save').click();
  for (const [tab, region, other, noun] of [
    ['Load', 'Load run', 'Probe', 'load run'],
    ['Probe', 'Findings of the probe', 'Load', 'probe'],
  ] as const) {
    const start = ui.button(`Start ${tab.toLowerCase()}`);
    await ui.tab(tab).click();
    if (tab === 'Probe') await ui.field('Seconds to a hang').fill('100');
    await start.click();
    await expect(ui.button(`Stop ${tab.toLowerCase()}`)).toBeVisible();
    await ui.tab(other).click();
    await ui.button(`Start ${other.toLowerCase()}`).click();
    const clash = ui.page.getByRole('alert').filter({ hasText: "would spoil each other's results" });
    await expect(clash).toContainText(`Nothing was sent: a ${noun} of `);
    await clash.getByRole('button').click();
    await ui.tab('Timeline').click();
    await addRule(ui, 'tool:forget');
    await ui.tab(tab).click();
    await expect(ui.region(region)).toContainText('A breakpoint or a fault rule was armed');
    await start.click();
    const refusal = ui.page.getByRole('alert').filter({ hasText: 'Nothing was sent: what a breakpoint' });
    await refusal.getByRole('button').click();
    await ui.button('Remove rule').click();
  }
});
