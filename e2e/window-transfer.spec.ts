import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from './support/cli.ts';
import { API_KEY, FOREIGN_LOGS, MESSAGES } from './support/foreign-logs.ts';
import { filesUnder } from './support/servers.ts';
import { Ui } from './support/window.ts';

async function openExport(ui: Ui) {
  await ui.sidebar('Captures').first().click({ button: 'right' });
  await ui.page.getByRole('menuitem', { name: 'Export…' }).click();
  return ui.page.getByRole('dialog', { name: 'Export this capture' });
}

test('a log opens as one capture, says what it lacks, and exports through the save dialog', async ({
  open,
  scratch,
  home,
}) => {
  const log = path.join(scratch, 'snoop.jsonl');
  fs.writeFileSync(log, `${FOREIGN_LOGS['snoop.jsonl']}oops\n`);
  const ui = await open({ args: [log] });
  await ui.rows('Imported snoop.jsonl').click();
  await expect(ui.page.getByRole('note').filter({ hasText: 'Imported' })).toContainText(
    /Could not read line 12 .* It lacks the exact bytes.* Masked 1 key/,
  );
  await expect(ui.rows('tools/call')).toContainText('125 ms');

  const again = await ui.page.evaluate((file) => (globalThis as any).tapline.invoke('openCapture', [file]), log);
  expect(filesUnder(path.join(home, 'captures'))).toEqual([again.value]);
  expect(fs.readFileSync(again.value, 'utf8')).not.toContain(API_KEY);

  const dialog = await openExport(ui);
  const saveAs = async (filePath: string) => {
    await ui.app.evaluate(
      (electron, chosen) => void (electron.dialog.showSaveDialog = async () => ({ canceled: false, filePath: chosen })),
      filePath,
    );
    await ui.button('Save…').click();
  };
  await saveAs(again.value);
  await expect(dialog.getByRole('alert')).toContainText('is one of the open captures');
  await dialog.getByRole('radio', { name: /^HAR/ }).check();
  await saveAs(path.join(scratch, 'out.har'));
  await expect(dialog.getByRole('status')).toContainText(/Exported 9 rows to .*out\.har/);
  expect(JSON.parse(fs.readFileSync(path.join(scratch, 'out.har'), 'utf8')).log.entries[3].request.postData.text).toBe(
    MESSAGES[5]![2],
  );

  await dialog.getByRole('radio', { name: /^Mermaid/ }).check();
  await ui.field('Only the rows that match').fill('method:tools/list');
  await ui.button('Copy diagram').click();
  await expect
    .poll(() => ui.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('S as shop\n    C->>S: tools/list\n');
});

test('in a browser the path is typed, and a file that exists is kept', async ({ ui, cli, scratch }) => {
  const capture = path.join(scratch, 'run.tapline');
  fs.writeFileSync(capture, `{"tapline":1}\n{"t":1,"from":"server","kind":"stderr","raw":"API_KEY=${API_KEY}"}\n`);
  const { child, output, done } = cli.start([capture, '--browser']);
  try {
    await expect.poll(() => output.stdout).toMatch(/http\S+\n/);
    const opened = ui.app.waitForEvent('window');
    await ui.app.evaluate(
      ({ BrowserWindow }, url) => void new BrowserWindow({ width: 1300, height: 800 }).loadURL(url),
      /http\S+/.exec(output.stdout)![0],
    );
    const browser = new Ui(await opened);
    const dialog = await openExport(browser);
    await browser.field('New file on the machine that runs Tapline').fill('safe.tapline');
    await browser.button('Save').click();
    await expect(dialog.getByRole('status')).toContainText('Masked 1 key.');
    expect(fs.readFileSync(path.join(scratch, 'safe.tapline'), 'utf8')).toContain('API_KEY=[masked:API_KEY]');
    await browser.button('Save').click();
    await expect(dialog.getByRole('alert')).toContainText('exists, and is left as it is');
  } finally {
    child.kill();
    await done;
  }
});
