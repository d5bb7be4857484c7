import { splitCommandLine } from '../shared/servers/command-line.ts';
import { expect, test } from './support/cli.ts';
import { recorded, shopIn, shopping } from './support/replay.ts';
import type { AppWindow } from './support/window.ts';

/** What the item puts on the clipboard. The system's own is shared with the tests that run beside this one. */
async function copied(ui: AppWindow, item: string) {
  await ui.page.evaluate(() => {
    (globalThis as any).copied = new Promise(
      (resolve) => (navigator.clipboard.writeText = async (text) => resolve(text)),
    );
  });
  await ui.button('More of the replay').click();
  await ui.page.getByRole('menuitem', { name: item }).click();
  return ui.page.evaluate((): Promise<string> => (globalThis as any).copied);
}

async function replay(ui: AppWindow, outcome: string) {
  await ui.button('Start replay').click();
  await expect(ui.field('Outcome of the replay')).toContainText(outcome);
  await ui.button('Start replay').waitFor();
}

test('a replay is copied as JUnit, and as a command that goes no further than the consent', async ({
  open,
  cli,
  scratch,
}) => {
  const shop = shopIn(scratch);
  const file = await recorded(scratch, "Ada's run", shop.command, shopping);
  const ui = await open({ args: [file] });
  await ui.tab('Replay').click();
  await ui.button('Add its server…').click();
  await ui.field('Name').fill('my shop');
  await ui.page.getByRole('dialog').getByRole('button', { name: 'Launch' }).click();
  await expect(ui.handshake).toContainText(/\d tools/);
  await ui.sidebar('Captures').click();
  shop.edit({ word: '<shut>' });
  await ui.button('Allow all').click();
  await replay(ui, '7 same, 1 changed');

  const junit = await ui.page.evaluate(
    (xml) => {
      const cases = [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testcase')];
      return { cases: cases.length, failures: cases.flatMap((one) => one.querySelector('failure')?.textContent ?? []) };
    },
    await copied(ui, 'Copy as JUnit'),
  );
  expect(junit).toEqual({ cases: 8, failures: [expect.stringMatching(/\/structuredContent\/state[^]*<shut>/)] });

  const runCopied = async () => {
    const line = await copied(ui, 'Copy as a command');
    const { command, args } = splitCommandLine(line, {
      windows: process.platform === 'win32',
      home: scratch,
      variables: {},
    });
    expect(command).toBe('tapline');
    shop.edit({ word: '<shut>' });
    return cli.run([...args, '--json']);
  };
  expect(await runCopied()).toMatchObject({ code: 1, json: { same: 7, changed: 1 } });
  await ui.button('Ignore /structuredContent/state').click();
  expect(await runCopied()).toMatchObject({ code: 0, json: { same: 8, changed: 0 } });

  await ui.page.getByRole('option', { name: 'place_order' }).getByTitle('Send this step').click();
  await runCopied();
  await expect(ui.page.getByText('It calls no tool that may write')).toBeVisible();
  expect(shop.calls()).not.toContain('place_order');
});

test('a trimmed capture replays its own steps alone, and an id whose origin was cut shows as a change', async ({
  open,
  scratch,
}) => {
  const shop = shopIn(scratch);
  const ui = await open({ args: [await recorded(scratch, 'whole', shop.command, shopping)] });
  await ui.launch(shop.command);
  const replayTrimmed = async (filter: string, name: string) => {
    await ui
      .sidebar('Captures')
      .filter({ hasText: /^whole/ })
      .click();
    await ui.filter(filter);
    await ui.button('More').click();
    await ui.page.getByRole('menuitem', { name: 'Trim…' }).click();
    await ui.field('Name').fill(name);
    await ui.button('Trim').click();
    await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText(name);
    await ui.tab('Replay').click();
    shop.edit({});
  };
  await replayTrimmed('basket -method:tools/list', 'baskets');
  await ui.button('Allow all').click();
  await replay(ui, '4 same, 0 changed');
  expect(shop.calls()).toMatch(/^create_basket \{\}\n(read_basket .*\n)+$/);

  await replayTrimmed('tool:read_basket', 'reading');
  await replay(ui, '2 same, 1 changed');
  await expect(ui.region('New')).toContainText('No such basket');
});
