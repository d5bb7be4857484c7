import fs from 'node:fs';
import path from 'node:path';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/cli.ts';
import { faulty, filesUnder } from './support/servers.ts';
import { chooseInMenu, fillHome, isEnabled, pressNatively, windowFacts } from './support/shell.ts';
import { Ui } from './support/window.ts';

test('keys and menus run each command once, and only where it applies', async ({ ui }) => {
  await expect.poll(() => isEnabled(ui, 'add')).toBe(true);
  expect(await isEnabled(ui, 'start')).toBe(false);
  await ui.launch(faulty());
  await expect.poll(() => isEnabled(ui, 'stop')).toBe(true);
  await pressNatively(ui, 'r');
  await expect(ui.rows('tools/list')).toHaveCount(2);
  await ui.page.keyboard.press('ControlOrMeta+2');
  await ui.field('Filter tools').waitFor();
  await ui.page.keyboard.press('ControlOrMeta+f');
  await expect(ui.field('Filter tools')).toBeFocused();
  await chooseInMenu(ui, 'stats');
  await expect(ui.tab('Statistics')).toHaveAttribute('aria-selected', 'true');
  await ui.page.keyboard.press('ControlOrMeta+f');
  await expect(ui.field('Filter')).toBeFocused();
  await ui.page.keyboard.press('ControlOrMeta+.');
  await expect.poll(() => isEnabled(ui, 'stop')).toBe(false);
  await expect(ui.rows('launched')).toHaveCount(2);

  await ui.page.keyboard.press('ControlOrMeta+k');
  await ui.page.getByRole('dialog').getByRole('combobox').fill('shortcuts');
  await expect(ui.page.getByRole('option')).toHaveText(/Keyboard shortcuts(Ctrl|⌘) \//);
  await ui.page.keyboard.press('Enter');
  await expect(ui.page.getByRole('dialog')).toContainText(/Start or restart the server(Ctrl|⌘) R/);
  await expect.poll(() => isEnabled(ui, 'start')).toBe(false);
  await expectAccessible(ui.page, 'shortcuts');
  await ui.page.keyboard.press('Escape');
  await expect(ui.field('Filter')).toBeFocused();
  await chooseInMenu(ui, 'about');
  await expect(ui.page.getByRole('dialog')).toContainText(/Version \d+\.\d+\.\d+/);
});

test('a browser has keys of its own', async ({ cli, ui }) => {
  const { child, output, done } = cli.start(['--browser', '--', ...faulty()]);
  try {
    await expect.poll(() => output.stdout).toMatch(/http\S+\/\n/);
    const opened = ui.app.waitForEvent('window');
    const url = /http\S+/.exec(output.stdout)![0];
    await ui.app.evaluate(({ BrowserWindow }, address) => void new BrowserWindow().loadURL(address), url);
    const browser = new Ui(await opened);
    const held = process.platform === 'darwin' ? 'Control+Shift' : 'Alt+Shift';
    await expect(browser.rows('tools/list')).toHaveCount(1);
    await browser.page.keyboard.press(`${held}+KeyR`);
    await expect(browser.rows('tools/list')).toHaveCount(2);
    await browser.page.keyboard.press(`${held}+Digit2`);
    await expect(browser.tab('Tools')).toHaveAttribute('aria-selected', 'true');
    await browser.page.keyboard.press('ControlOrMeta+/');
    await expect(browser.page.getByRole('dialog')).toContainText(/Stop the server(Alt Shift|⌃ ⇧) S/);
    await expect(browser.page.getByRole('dialog')).not.toContainText('Zoom');
  } finally {
    child.kill();
    await done;
  }
});

test('rows and tools have menus, by mouse and by key', async ({ ui }) => {
  const choose = (name: string) => ui.page.getByRole('menuitem', { name }).click();
  // The system's clipboard is shared with the other tests.
  await ui.page.evaluate(() => {
    const page = globalThis as any;
    page.navigator.clipboard.writeText = async (text: string) => void (page.copied = text);
  });
  const copied = () => ui.page.evaluate(() => (globalThis as any).copied);
  await ui.launch(faulty());
  await ui.call('echo', { text: 'first' });
  await expect(ui.outcome).toContainText('first');
  await ui.field('text').fill('');
  await ui.page.getByRole('option', { name: 'echo', exact: true }).click({ button: 'right' });
  await choose('Show its calls in the timeline');
  await expect(ui.rows()).toHaveCount(1);
  await ui.rows().click({ button: 'right' });
  await expectAccessible(ui.page, 'row menu');
  await choose('Copy the reply');
  await expect.poll(copied).toMatch(/"result".*first/);
  await expect(ui.page.getByRole('grid')).toBeFocused();
  await ui.page.keyboard.press('Shift+F10');
  await choose('Filter by the method tools/call');
  await expect(ui.field('Filter')).toHaveValue('method:=tools/call');
  await ui.page.keyboard.press('ContextMenu');
  await choose('Add a note…');
  await ui.field('Note text').fill('look here');
  await ui.button('Save note').click();
  await expect(ui.rows()).toContainText('look here');
  await expect(ui.page.getByRole('grid')).toBeFocused();
  await ui.page.keyboard.press('Shift+F10');
  await expect(ui.page.getByRole('menu')).toBeVisible();
  await ui.page.keyboard.press('Home');
  await expect(ui.page.getByRole('menuitem', { name: 'Open in its form' })).toBeFocused();
  await ui.page.keyboard.press('Enter');
  await expect(ui.field('text')).toHaveValue('first');
});

test('the window, the tab and the filter are remembered, but not searched text', async ({ open, home }) => {
  const file = path.join(home, 'window/window.json');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, '{"bounds": {"x": 9');
  const first = await open();
  await first.launch(faulty());
  await first.filter('method:list is:ok canary-one tool:canary-two');
  await expect(first.page.getByText('No rows match')).toBeVisible();
  await first.tab('Prompts').click();
  const bounds = { x: 30, y: 40, width: 1000, height: 620 };
  await first.app.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]!.setBounds(to), bounds);
  await pressNatively(first, '=');
  await chooseInMenu(first, 'darkTheme');
  const left = { ...bounds, zoom: expect.closeTo(1.1), theme: 'dark' };
  await expect.poll(() => windowFacts(first)).toEqual(left);
  await first.app.close();
  expect(filesUnder(home).filter((one) => fs.readFileSync(one).includes('canary'))).toEqual([]);

  const second = await open();
  await expect(second.tab('Prompts')).toHaveAttribute('aria-selected', 'true');
  expect(await windowFacts(second)).toEqual(left);
  await second.tab('Timeline').click();
  await expect(second.field('Filter')).toHaveValue('method:list is:ok');
});

test('a crowded sidebar keeps every list in view, and works by keyboard', async ({ open, home }) => {
  fillHome(home, 30, 500);
  const ui = await open();
  await ui.page.setViewportSize({ width: 1024, height: 640 });
  await expect(ui.sidebar('Captures').first()).toBeInViewport();
  await ui.page.keyboard.press('Control+Shift+Tab');
  await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText('server-30');
  await expect(ui.sidebar('Servers').last()).toBeInViewport();
  await ui.button('Add server').press('Tab');
  await expect(ui.sidebar('Servers').last()).toBeFocused();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await ui.page.keyboard.press(key);
  await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText('run-2');
  await expectAccessible(ui.page, 'sidebar');
  await ui.page.keyboard.press('ControlOrMeta+k');
  await expectAccessible(ui.page, 'palette');
});

test('a capture that another process writes appears, grows and goes', async ({ ui, home }) => {
  await ui.button('Add server').waitFor();
  fillHome(home, 0, 1);
  await ui.sidebar('Captures').click();
  await ui.page.getByRole('grid').waitFor();
  const file = path.join(home, 'captures/run-1.tapline');
  fs.appendFileSync(file, `${JSON.stringify({ t: 1, from: 'server', kind: 'stderr', raw: 'written later' })}\n`);
  await expect(ui.rows()).toContainText('written later');
  fs.rmSync(file);
  await expect(ui.sidebar('Captures')).toHaveCount(0);
});
