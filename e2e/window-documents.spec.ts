import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from './support/cli.ts';
import { faulty, filesUnder, listed, ROOT } from './support/servers.ts';
import type { Ui } from './support/window.ts';

const STORED = path.join(ROOT, 'e2e/stored/1-notes/captures');
const stored = filesUnder(STORED)[0]!;

/** Holds files over a point of the window, as the system's file manager would. Returns the drop. */
async function drag({ page }: Ui, files: string[], { x, y } = { x: 600, y: 400 }) {
  const session = await page.context().newCDPSession(page);
  const send = (type: 'dragEnter' | 'dragOver' | 'drop') =>
    session.send('Input.dispatchDragEvent', { type, x, y, data: { items: [], files, dragOperationsMask: 1 } });
  await send('dragEnter');
  await send('dragOver');
  return () => send('drop');
}

async function addNote(ui: Ui, text: string) {
  await ui.button(/Add a note|Edit note/).click();
  await ui.page.keyboard.press('ControlOrMeta+A');
  await ui.page.keyboard.type(text);
  await ui.page.keyboard.press('ControlOrMeta+Enter');
}

test('a stored capture opens with its name and its note', async ({ open, home }) => {
  fs.cpSync(STORED, path.join(home, 'captures'), { recursive: true });
  const ui = await open();
  await ui.sidebar('Captures').filter({ hasText: 'Rounded ids' }).click();
  await expect(ui.rows()).toHaveCount(8);
  await ui.filter('is:noted');
  await expect(ui.rows()).toHaveText([/The id must stay whole.*9007199254740993/]);
});

test('dropped files open, a bad one is named, and a file field takes its own drop', async ({ ui, scratch }) => {
  const [good, bad, other] = ['good.tapline', 'bad.tapline', 'other.tapline'].map((name) => path.join(scratch, name));
  fs.copyFileSync(stored, good!);
  fs.writeFileSync(bad!, '{"tapline":99}\n');
  fs.writeFileSync(other!, '{"tapline":1}\n');
  await expect(ui.field('Command')).toBeVisible();
  const drop = await drag(ui, [other!, bad!, good!]);
  await expect(ui.page.getByRole('status')).toContainText('Drop to open');
  await drop();
  await expect(ui.page.getByRole('alert')).toContainText('bad.tapline is in capture format 99');
  await expect(ui.sidebar('Captures')).toHaveCount(2);
  await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText('Rounded ids');
  await expect(ui.page.getByText('Drop to open')).toHaveCount(0);

  const properties = { data: { type: 'string', contentEncoding: 'base64' } };
  await ui.launch(listed(scratch, [{ name: 'upload', inputSchema: { type: 'object', properties } }]));
  await ui.openTool('upload');
  // A drop goes to a point, and the form may still be finding its place.
  await expect(async () => {
    const { x, y } = (await ui.page.getByText('File…').boundingBox())!;
    await (
      await drag(ui, [bad!], { x: x + 30, y: y + 10 })
    )();
    await expect(ui.field('Will be sent')).toHaveText(`{"data":"${fs.readFileSync(bad!, 'base64')}"}`, {
      timeout: 2000,
    });
  }).toPass();
});

test('a live capture takes notes and a name, counts its calls, and keeps it all after a restart', async ({ open }) => {
  const ui = await open();
  await ui.launch(faulty());
  await ui.call('echo', { text: 'one' });
  await ui.tab('Timeline').click();
  await ui.rows('echo').click();
  await addNote(ui, 'draft');
  await expect(ui.rows('echo')).toContainText('draft');
  await addNote(ui, '<b>slow</b> here');
  await expect(ui.region('Note')).toContainText('<b>slow</b> here');
  await ui.rows('launched').click();
  await addNote(ui, 'by mistake');
  await ui.button('Remove note').click();
  await expect(ui.page.getByRole('img', { name: 'Note' })).toHaveCount(1);

  await ui.button('More').click();
  await ui.page.getByRole('menuitem', { name: 'Capture: Rename…' }).click();
  await ui.field('Name').fill('refund/bug: 2');
  await ui.button('Rename').click();
  await ui.call('fail');
  await ui.button('Run').click();
  await ui.tab('Statistics').click();
  const table = ui.page.getByRole('table');
  await expect(table.getByRole('row').nth(1)).toHaveText(/^fail22/);
  await expect(ui.page.getByRole('img', { name: /^Latency over time.*tool call/ })).toBeVisible();
  await ui.button('Tool or method').click();
  await expect(table.getByRole('rowheader').first()).toHaveText('echo');
  await table.getByRole('button', { name: 'fail' }).click();
  await expect(ui.rows()).toHaveText([/fail/, /fail/]);
  await ui.app.close();

  const later = await open();
  await later.sidebar('Captures').filter({ hasText: 'refund/bug: 2' }).click();
  await later.filter('slow here');
  await expect(later.rows()).toHaveText([/echo/]);
});

test('a selection is trimmed to a new capture that still checks', async ({ ui, home, cli }) => {
  await ui.launch(faulty());
  for (const text of ['one', 'two', 'three', 'four', 'five']) await ui.call('echo', { text });
  await ui.button('Stop').click();
  await ui.tab('Timeline').click();
  await expect(ui.rows('exited')).toBeVisible();
  await ui.rows('"two"').click();
  await addNote(ui, 'starts here');
  await ui.rows('"three"').click({ modifiers: ['Shift'] });
  await ui.page.keyboard.press('Shift+ArrowDown');
  await expect(ui.page.getByRole('row', { selected: true })).toHaveText([/starts here.*two/, /three/, /four/]);
  const [original] = filesUnder(path.join(home, 'captures'));
  const before = fs.readFileSync(original!, 'utf8');

  await ui.button('Trim to these…').click();
  await expect(ui.page.getByRole('radio', { name: 'The 3 selected rows' })).toBeChecked();
  await ui.button('Trim').click();
  await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText('faulty (trimmed)');
  await expect(ui.rows('tools/call')).toHaveText([/starts here.*two/, /three/, /four/]);
  await expect(ui.handshake).toContainText(/Launch.*initialize.*Catalog.*\d tools/);
  expect(fs.readFileSync(original!, 'utf8')).toBe(before);
  const copy = filesUnder(path.join(home, 'captures')).find((file) => file !== original)!;
  const rulesOf = async (file: string) =>
    (await cli.run(['check', file, '--json'])).json.findings.map(({ rule }: { rule: string }) => rule);
  expect(await rulesOf(copy)).toEqual(await rulesOf(original!));
});

test('a search reads every capture, passes over a bad one, and opens the row', async ({ open, home }) => {
  const captures = path.join(home, 'captures');
  fs.cpSync(STORED, captures, { recursive: true });
  fs.writeFileSync(path.join(captures, 'bad.tapline'), 'not a capture');
  const lines = Array.from({ length: 100_000 }, (_, t) =>
    JSON.stringify({ t, from: 'server', kind: 'stderr', raw: t === 99_000 ? 'stay calm' : `line ${t}` }),
  );
  fs.writeFileSync(path.join(captures, 'long.tapline'), ['{"tapline":1}', ...lines].join('\n'));
  const ui = await open();
  await ui.button('Search captures').click();
  const dialog = ui.page.getByRole('dialog');
  await expect(dialog.getByRole('combobox')).toBeFocused();
  await ui.page.keyboard.type('is:wrong');
  await expect(dialog.getByRole('alert')).toContainText('is: takes error');
  await dialog.getByRole('combobox').fill('stay');
  await expect(dialog.getByRole('status')).toHaveText('2 rows in 2 of 3 captures');
  await expect(dialog).toContainText(/Passed over: .*bad.tapline is not a Tapline capture/);
  await expect(dialog.getByRole('group', { name: /Rounded ids/ }).getByRole('option')).toHaveText([/must stay whole/]);
  await dialog.getByRole('option', { name: /stay calm/ }).click();
  await expect(ui.rows('stay calm')).toBeInViewport();
  await expect(ui.rows('stay calm')).toHaveAttribute('aria-selected', 'true');
});
