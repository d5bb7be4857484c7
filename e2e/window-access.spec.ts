import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { expect, type Locator } from '@playwright/test';
import { joinCommandLine } from '../shared/servers/command-line.ts';
import { officialApp, runningApp, showApp } from './support/apps.ts';
import { expectAccessible } from './support/axe.ts';
import { addRule } from './support/breakpoints.ts';
import { expectFitting } from './support/layout.ts';
import { everything, faulty } from './support/servers.ts';
import { test as base, type Ui } from './support/window.ts';

/** The smallest window that is supported, on a machine with no host's settings. */
const test = base.extend({
  ui: async ({ open, scratch }, use) => {
    const ui = await open({ env: { HOME: scratch } });
    await ui.page.setViewportSize({ width: 1024, height: 640 });
    await use(ui);
  },
});

async function inspect({ page }: Ui, screen: string, ready: Locator) {
  await expect(ready.first()).toBeVisible();
  await expectFitting(page, screen);
  await expectAccessible(page, screen);
}

async function inspectDialog(ui: Ui, screen: string) {
  await inspect(ui, screen, ui.page.getByRole('dialog'));
  await ui.page.keyboard.press('Escape');
}

/** Presses the key until the focus is on the target. */
async function tabTo({ page }: Ui, target: Locator, key = 'Tab') {
  await expect(target).toBeVisible();
  const hasFocus = () => target.evaluate((element) => element === document.activeElement);
  for (let presses = 0; presses < 100 && !(await hasFocus()); presses++) await page.keyboard.press(key);
  await expect(target).toBeFocused();
}

async function press(ui: Ui, target: Locator, key?: string) {
  await tabTo(ui, target, key);
  await ui.page.keyboard.press('Enter');
}

test("a server's views and docks are accessible, and fit a small window", async ({ ui }) => {
  const editor = ui.page.locator('.monaco-editor');
  await ui.launch(everything());
  await inspect(ui, 'timeline', ui.field('Log level'));
  expect((await ui.field('Filter').boundingBox())!.width).toBeGreaterThan(200);
  await ui.filter('method:tools/list');
  await ui.rows('tools/list').first().click();
  await inspect(ui, 'message', ui.page.getByRole('tree', { name: 'Reply' }));
  await ui.tab('Raw').click();
  await inspect(ui, 'raw', editor);
  await ui.tab('Timing').click();
  await ui.filter('no-such-text');
  await inspect(ui, 'timing, and no rows', ui.button('Clear the filter'));
  await addRule(ui, 'tool:echo');
  await ui.call('echo', { message: 'held' });
  await inspect(ui, 'breakpoints', ui.field('Held frame'));
  await ui.button('Remove rule').click();
  await ui.button('Release all').click();
  await ui.button('Hide the rules').click();

  await ui.call('get-sum', { a: '1', b: 'x' });
  await inspect(ui, 'form and result', ui.outcome.getByRole('note'));
  await ui.button('Save call').click();
  await inspectDialog(ui, 'save a call');
  await ui.button('JSON').click();
  await ui.tab('History').click();
  await inspect(ui, 'JSON and history', editor);
  await ui.call('trigger-elicitation-request');
  await inspect(ui, 'elicitation', ui.question);
  await ui.button('Decline').click();
  await ui.call('trigger-sampling-request', { prompt: 'Hello' });
  await inspect(ui, 'sampling', ui.field("The model's reply"));
  await ui.button('Refuse').click();

  await ui.open('Resources', 'features.md');
  await ui.button('Read').click();
  await ui.button('Markdown').click();
  await inspect(ui, 'resource', ui.outcome.getByRole('listitem'));
  await ui.open('Prompts', 'completable-prompt');
  await ui.field('department').click();
  await inspect(ui, 'prompt', ui.button('Engineering'));
  await ui.tab('Compose').click();
  await inspect(ui, 'compose', editor);
});

test('the ways to add a server are accessible, and fit a small window', async ({ ui }) => {
  await inspect(ui, 'welcome', ui.field('Command'));
  await ui.type('no-such-launcher');
  await inspect(ui, 'failure', ui.button('Change its settings…'));
  await ui.button('Change its settings…').click();
  await ui.page.getByText('What Tapline announces').click();
  await inspect(ui, 'settings of a command', ui.field('Client name'));
  await ui.field('Command').fill('http://127.0.0.1/never-saved');
  await ui.page.getByText('OAuth', { exact: true }).click();
  await inspectDialog(ui, 'settings of a URL');
  await ui.button('watch files…').click();
  await inspectDialog(ui, 'watch');
  await ui.button('More').click();
  await ui.page.getByRole('menuitem', { name: 'Copy for a host…' }).click();
  await inspectDialog(ui, 'copy for a host');

  const [command, ...args] = officialApp;
  await ui.button('Import servers').click();
  await ui.field('A path, or pasted text').fill(JSON.stringify({ mcpServers: { clock: { command, args }, bad: {} } }));
  await inspect(ui, 'import', ui.button('Import 1 server'));
  await ui.button('Import 1 server').click();
  await ui.button('Review clock').click();
  await inspect(ui, 'approve', ui.button('Approve and start'));
  await ui.button('Approve and start').click();
  await showApp(ui, 'get-time');
  const app = await runningApp(ui);
  await inspect(ui, 'app', ui.region('App'));
  // The stage scrolls, so the app needs no scrollbar of its own.
  await expect.poll(() => app.evaluate(() => innerWidth - document.documentElement.clientWidth)).toBe(0);
});

test('a server is put right, called and traced by keyboard alone', async ({ ui, scratch }) => {
  const { keyboard } = ui.page;
  const retype = async (text: string) => {
    await keyboard.press('ControlOrMeta+A');
    await keyboard.insertText(text);
  };
  await expect(ui.field('Command')).toBeFocused();
  await retype('MODE=test no-such-launcher');
  await keyboard.press('Enter');
  await expect(ui.tab('Timeline')).toBeFocused();
  await press(ui, ui.button('Change its settings…'));
  await expect(ui.field('Command')).toBeFocused();
  await retype(joinCommandLine(faulty('--needs', 'MODE'), process.platform === 'win32'));
  await press(ui, ui.button('Remove variable 1'));
  await expect(ui.field('Variable 1 name')).toHaveValue('');
  await press(ui, ui.button('Undo'));
  await expect(ui.field('Variable 1 value')).toHaveValue('test');
  await press(ui, ui.button('Save'));
  await expect(ui.page.getByRole('heading', { level: 1 })).toHaveText('faulty');
  await press(ui, ui.button('Restart'), 'Shift+Tab');
  await expect(ui.handshake).toContainText(/Catalog.*\d tools/);

  await tabTo(ui, ui.tab('Timeline'));
  await keyboard.press('ArrowRight');
  await tabTo(ui, ui.field('Filter tools'));
  await retype('wire');
  await keyboard.press('Enter');
  await press(ui, ui.button('Add item to tags'));
  await tabTo(ui, ui.field('tags[0]'), 'Shift+Tab');
  await retype('red');
  await press(ui, ui.button('Remove tags[0]'), 'Shift+Tab');
  await expect(ui.button('Add item to tags')).toBeFocused();
  await press(ui, ui.button('Undo'));
  await expect(ui.field('tags[0]')).toHaveValue('red');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(ui.outcome).toContainText('{"tags":["red"]}');

  await press(ui, ui.button('JSON'));
  await tabTo(ui, ui.field('Arguments as JSON'));
  await press(ui, ui.button('Save call'));
  await retype('Red');
  await keyboard.press('Tab');
  await retype(path.join(scratch, 'calls.json'));
  await keyboard.press('Enter');
  await expect(ui.button('Save call')).toBeFocused();
  await tabTo(ui, ui.button(/^Red/), 'Shift+Tab');
  await press(ui, ui.button('Remove Red'));
  await expect(ui.field('Filter tools')).toBeFocused();
  await press(ui, ui.button('Undo'));
  await expect(ui.region('Saved calls')).toContainText('Red');

  await press(ui, ui.button('show in timeline'));
  await expect(ui.region('Details')).toContainText('"wire"');
  await tabTo(ui, ui.page.getByRole('grid'));
  await keyboard.press('Home');
  await expect(ui.page.getByRole('row', { selected: true })).toContainText('launched');
});

test('stray output shows beside the result, and a past capture opens on it', async ({ ui }) => {
  await ui.launch(faulty());
  await ui.call('noisy');
  await expect(ui.outcome).toContainText('The server printed text to stdout');
  await expect(ui.statusBar).toContainText('On the timeline: 1 error');
  await ui.button('Stop').click();
  await ui.sidebar('Captures').first().click();
  await expect(ui.page.getByRole('row', { selected: true })).toContainText('text on stdout');
});

test('the timeline keeps following when a dock closes', async ({ ui }) => {
  await ui.launch(everything());
  await ui.button('Breakpoints').click();
  await expect(ui.rows('roots/list')).toBeInViewport();
  await ui.button('Hide the rules').click();
  await ui.call('echo', { message: 'newest' });
  await ui.tab('Timeline').click();
  await expect(ui.rows('newest')).toBeInViewport();
  await expect(ui.button('Follow')).toHaveAttribute('aria-pressed', 'true');
});

test('a removed rule comes back in its place, with its count', async ({ ui }) => {
  const rules = ui.page.getByRole('list', { name: 'Rules' }).getByRole('listitem');
  await ui.launch(everything());
  await addRule(ui, 'tool:echo', 'Return an error', { Message: 'First', Times: '3' });
  await addRule(ui, 'tool:echo', 'Return an error', { Message: 'Second' });
  await ui.call('echo', { message: 'hello' });
  await expect(ui.outcome).toContainText('First');
  await ui.button('Remove rule').first().click();
  await expect(rules).toHaveText([/Second/]);
  await ui.button('Run').click();
  await expect(ui.outcome).toContainText('Second');
  await ui.button('Undo').click();
  await expect(rules).toHaveText([/First.*Fired 1 time · 2 left/, /Second/]);
  await ui.button('Run').click();
  await expect(ui.outcome).toContainText('First');

  await ui.button('Remove rule').first().click();
  await ui.button('Dismiss').click();
  const kept = () => ui.page.evaluate(() => (globalThis as any).tapline.invoke('gates', []));
  await expect.poll(kept).toMatchObject({ value: [{ rules: [{ effect: { message: 'Second' } }] }] });
});

test('the handshake strip fits a 1024 px window at 150% zoom', async ({ ui }) => {
  await ui.launch(everything());
  await ui.page.setViewportSize({ width: 683, height: 427 });
  const overlap = () =>
    ui.handshake.getByRole('button').evaluateAll((buttons) => {
      const boxes = buttons.map((button) => button.getBoundingClientRect());
      const capabilities = boxes.pop()!;
      return Math.max(...boxes.map(({ right }) => right)) - capabilities.left;
    });
  await expect.poll(overlap).toBeLessThanOrEqual(0);
});

test('a refused connection marks its failure, and not the connecting row', async ({ ui }) => {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  await ui.type(`http://127.0.0.1:${port}/mcp`);
  await ui.tab('Check').click();
  await expect(ui.page.getByRole('article', { name: 'launch/refused-port' })).toBeVisible();
  await ui.tab('Timeline').click();
  await expect(ui.rows('connecting')).not.toContainText('see Check');
});
