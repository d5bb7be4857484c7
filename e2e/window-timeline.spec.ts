import fs from 'node:fs';
import path from 'node:path';
import { expectAccessible } from './support/axe.ts';
import { faulty, filesUnder, recordsIn, ROOT } from './support/servers.ts';
import { expect, test } from './support/window.ts';

test('the filter narrows the rows, suggests terms and names a wrong one', async ({ ui }) => {
  await ui.launch(faulty());
  for (const tool of ['noisy', 'fail']) await ui.call(tool);
  await ui.call('echo', { text: 'a needle' });
  await ui.filter('is:error');
  await expect(ui.rows()).toHaveText([/text on stdout/, /fail quota used up.*tool error/]);
  await ui.filter('method:tools/call -is:error -NEEDLE');
  await expect(ui.rows()).toHaveText([/noisy/]);
  await ui.filter('is:wrong');
  await expect(ui.page.getByRole('alert')).toContainText('is: takes error');
  await ui.field('Filter').fill('tool:ec');
  await expect(ui.field('Suggestions').getByRole('option')).toHaveText(['tool:echo']);
  await ui.field('Filter').press('ArrowDown');
  await ui.field('Filter').press('Enter');
  await expect(ui.rows()).toHaveText([/a needle/]);
  await ui.handshake.getByRole('button', { name: /^initialize / }).click();
  await expect(ui.rows('faulty 1.0.0')).toHaveAttribute('aria-selected', 'true');
});

test('stray text, a BOM and bad bytes are each explained', async ({ ui }) => {
  await ui.launch(faulty());
  for (const tool of ['glued', 'bom', 'latin1']) await ui.call(tool);
  await ui.tab('Timeline').click();
  await ui.rows('text on stdout').click();
  await expect(ui.region('Details')).toContainText(/Arrived during.*glued.*ready.*no newline/);
  await ui.rows('bom').click();
  await expect(ui.region('Details')).toContainText(/byte order mark.*CRLF/);
  await ui.page.keyboard.press('ArrowDown');
  await expect(ui.region('Details')).toContainText('E9 at offset 71');
  await ui.tab('Raw').click();
  await expect(ui.page.locator('.monaco-editor')).toContainText(/66\sE9/);
});

test('100,000 notifications are all in the capture, and the window can be used meanwhile', async ({ ui, home }) => {
  await ui.launch(faulty());
  await ui.call('flood', { count: '100000' });
  await ui.tab('Timeline').click();
  await expect(ui.rows().last()).toContainText('line 100000');
  await ui.page.getByRole('grid').press('Home');
  await expect(ui.rows('launched')).toHaveAttribute('aria-selected', 'true');
  await expect(ui.button('Follow')).toHaveAttribute('aria-pressed', 'false');
  await ui.filter('"line 54321"');
  await expect(ui.rows()).toHaveCount(1);
  const [capture] = filesUnder(path.join(home, 'captures'));
  expect(recordsIn(capture!).filter(({ raw }) => raw.includes('notifications/message'))).toHaveLength(100_000);
});

test('a capture taller than a browser can scroll reaches its middle and its end', async ({ open, scratch }) => {
  const file = path.join(scratch, 'long.tapline');
  const lines = Array.from(
    { length: 400_000 },
    (_, n) => `{"t":${n},"from":"server","kind":"stderr","raw":"entry ${n}."}\n`,
  );
  fs.writeFileSync(file, `{"tapline":1}\n${lines.join('')}{"t":1,"from":"ser`);
  const ui = await open({ args: [file] });
  await expect(ui.statusBar).toContainText('cut off');
  const grid = ui.page.getByRole('grid');
  await expect(grid).toHaveAttribute('aria-rowcount', '400000');
  await grid.evaluate((element) => (element.scrollTop = (element.scrollHeight - element.clientHeight) / 2));
  await expect(ui.rows('entry 200000.')).toBeInViewport();
  await grid.press('End');
  await expect(ui.rows('entry 399999.')).toBeInViewport({ ratio: 0.9 });
});

test('files stored in format 1 open whole, and opening them starts nothing', async ({ open, home }) => {
  fs.cpSync(path.join(ROOT, 'e2e/stored/1'), home, { recursive: true });
  const ui = await open();
  await ui.sidebar('Captures').click();
  await expect(ui.rows()).toHaveText([
    /launched/,
    /server\/discover/,
    /faulty 1.0.0/,
    /initialized/,
    /tools\/list/,
    /id: 9007199254740993/,
    /stopping/,
    /exited/,
  ]);
  await ui.sidebar('Servers').click();
  await ui.openTool('wire');
  await expect(ui.field('Will be sent')).toHaveText('{"id":9007199254740993}');
  await expect(ui.button('Run')).toBeDisabled();
});

test('an HTTP capture, history, saved calls and an approval in format 1 open whole', async ({ open, home }) => {
  fs.cpSync(path.join(ROOT, 'e2e/stored/1-http'), home, { recursive: true });
  const ui = await open();
  await ui.sidebar('Servers').click();
  await expect(ui.rows('tools/call')).toHaveCount(2);
  await ui.openTool('add');
  await expect(ui.field('Will be sent')).toHaveText('{"a":5,"b":2}');
  await ui.tab('vs. last run').click();
  await expect(ui.region('Comparison')).toContainText(/- 3.*\+ 7/s);
  await expectAccessible(ui.page, 'vs. last run');
  await ui.button('One and two not run again').click();
  await expect(ui.field('Will be sent')).toHaveText('{"a":1.0,"b":2}');
  await expect(ui.outcome).toContainText('The sum is 3');
  expect(await ui.page.evaluate(`tapline.invoke('state', [])`)).toMatchObject({
    value: { servers: [{ isApproved: true }] },
  });
});

test('a file from a newer format is refused by name', async ({ open, scratch }) => {
  fs.writeFileSync(path.join(scratch, 'new.tapline'), '{"tapline":99}\n');
  const ui = await open({ args: [path.join(scratch, 'new.tapline')] });
  await expect(ui.page.getByRole('alert')).toContainText('is in capture format 99');
});
