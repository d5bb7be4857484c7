import fs from 'node:fs';
import { recorded, shopIn, shopping } from './support/replay.ts';
import { faulty } from './support/servers.ts';
import { expect, test, type Ui } from './support/window.ts';

const outcomeOf = (ui: Ui) => ui.page.getByRole('status', { name: 'Outcome of the replay' });
const stepOf = (ui: Ui, name: string) => ui.page.getByRole('listbox', { name: 'Steps' }).getByRole('option', { name });

test('a live session replays against new code: consent, a difference, ignoring it, and a new baseline', async ({
  ui,
  scratch,
}) => {
  const shop = shopIn(scratch);
  await ui.launch(shop.command);
  for (const tool of ['status', 'place_order']) {
    await ui.call(tool);
    await expect(ui.outcome).toContainText(tool === 'status' ? 'founded' : '"id"');
  }
  shop.edit({ word: 'shut' });
  await ui.tab('Replay').click();
  await ui.button('Start replay').click();
  await expect(outcomeOf(ui)).toHaveText('2 same, 1 changed, 1 skipped, 2 values set aside');
  expect(shop.calls()).not.toContain('place_order');
  await expect(ui.region('Differences').locator('mark')).toHaveText(['open', 'shut']);
  await expect(ui.region('Set aside')).toContainText('a fresh timestamp');
  await expect(ui.region('New')).toContainText('"state": "shut"');
  await ui.button('Accept as baseline').click();
  await expect(ui.page.getByRole('alert')).toContainText('would lack 1 of the 4 steps');

  await ui.button('Ignore /structuredContent/state').click();
  await expect(outcomeOf(ui)).toContainText('3 same, 0 changed');
  await ui.button(/^Stop ignoring/).click();
  await ui.button('place_order').click();
  await ui.button('Start replay').click();
  await expect(outcomeOf(ui)).toHaveText('3 same, 1 changed, 2 values set aside');
  await ui.button('Accept as baseline').click();
  await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText('shop baseline');
  await ui.button('Allow all').click();
  await ui.button('Start replay').click();
  await expect(outcomeOf(ui)).toContainText('4 same, 0 changed');
});

test("a host's capture replays step by step, in part and in the other era, and compares with another", async ({
  open,
  scratch,
}) => {
  const shop = shopIn(scratch);
  const file = await recorded(scratch, 'by-host', shop.command, shopping);
  const ui = await open({ args: [file] });
  await ui.launch(shop.command);
  await ui.sidebar('Captures').filter({ hasText: 'by-host' }).click();
  await ui.tab('Replay').click();
  shop.edit({ question: 'Your title?' });
  await ui.field('Against').selectOption({ label: 'shop' });
  await ui.field('Protocol').selectOption('2026-07-28');
  await ui.field('Pace').selectOption('Step by step');
  await ui.button('Allow all').click();
  await stepOf(ui, 'tools/call status').getByTitle('Send this step').click();
  await ui.button('Start replay').click();
  for (const count of [1, 2]) {
    await ui.button('Next step').click();
    await expect(outcomeOf(ui)).toContainText(`${count + 1} same`);
  }
  expect(shop.calls()).toBe('create_basket {}\n');
  await ui.button('Run the rest').click();
  await expect(outcomeOf(ui)).toContainText('6 same, 1 changed');
  await ui.region('New').getByRole('button', { name: 'Show row' }).click();
  await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText('by-host replay');
  await expect(ui.rows('greet').first()).toHaveAttribute('aria-selected', 'true');

  await ui.tab('Replay').click();
  await ui.field('Against').selectOption(file);
  await ui.button('Compare').click();
  await expect(outcomeOf(ui)).toContainText('6 same, 2 changed');
  await stepOf(ui, 'tools/call status').click();
  await expect(ui.region('Step')).toContainText('Only the second capture has this.');

  // A file from elsewhere is replaced, and the earlier one kept.
  const original = fs.readFileSync(file, 'utf8');
  await ui
    .sidebar('Captures')
    .filter({ hasText: /^by-host\d/ })
    .click();
  await ui.tab('Replay').click();
  await ui.field('Pace').selectOption('Full speed');
  await stepOf(ui, 'tools/call status').getByTitle('Send this step').click();
  await ui.button('Start replay').click();
  await expect(outcomeOf(ui)).toContainText('7 same, 1 changed');
  await ui.button('Accept as baseline').click();
  await stepOf(ui, 'tools/call greet').click();
  await expect(ui.region('Recorded')).toContainText('Your title?');
  expect(fs.readFileSync(file.replace('.tapline', '.1.tapline'), 'utf8')).toBe(original);
});

test('a replay that is stopped during its last step says so, and cannot be accepted', async ({ ui }) => {
  await ui.launch(faulty());
  await ui.call('slow', { steps: '1', pause: '5000' });
  await expect(ui.outcome).toContainText(/ok ·/);
  await ui.tab('Replay').click();
  await ui.button('Allow all').click();
  await ui.button('Start replay').click();
  await expect(ui.page.locator('.replay-summary')).toContainText('2 of 3');
  await ui.button('Stop replay').click();
  await expect(ui.page.locator('.replay-summary')).toContainText('Stopped after');
  await expect(ui.button('Accept as baseline')).toBeHidden();
});
