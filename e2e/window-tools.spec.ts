import { faulty } from './support/servers.ts';
import { expect, test } from './support/window.ts';

test('a form sends exactly what was typed, and nothing else', async ({ ui }) => {
  await ui.launch(faulty());
  await ui.call('wire');
  await expect(ui.outcome.locator('pre')).toHaveText('{}');

  await ui.field('id').pressSequentially('9007199254740993');
  await ui.field('ratio').pressSequentially('-1.0');
  await expect(ui.region('Arguments')).toContainText('Must be above 0');
  await ui.field('zip').fill('007');
  await ui.field('loud').selectOption('false');
  await ui.field('level').selectOption('2');
  await ui.button('null').click();
  await ui.button('Add item to tags').click();
  await ui.field('tags[0]').fill('a');
  const sent = '{"id":9007199254740993,"ratio":-1.0,"zip":"007","loud":false,"level":2,"note":null,"tags":["a"]}';
  await expect(ui.field('Will be sent')).toHaveText(sent);
  await ui.button('JSON').click();
  await expect(ui.page.locator('.monaco-editor')).toContainText('9007199254740993');
  await ui.button('Form').click();
  await ui.page.keyboard.press('ControlOrMeta+Enter');
  await expect(ui.outcome.locator('pre.long-text')).toHaveText(sent);

  await ui.field('id').fill('');
  await expect(ui.field('Will be sent')).not.toContainText('"id"');
  await ui.button('show in timeline').click();
  await ui.button('Open in its form').click();
  await expect(ui.field('Will be sent')).toHaveText(sent);
  await ui.button('Undo').click();
  await expect(ui.field('Will be sent')).not.toContainText('"id"');
});

test('JSON typed in the editor is sent as it is', async ({ ui }) => {
  await ui.launch(faulty());
  await ui.openTool('wire');
  await ui.button('JSON').click();
  await ui.page.locator('.monaco-editor').click();
  await ui.page.keyboard.press('ControlOrMeta+a');
  await ui.page.keyboard.type('{"k":1.50,"k":[2]}');
  await ui.button('Run').click();
  await expect(ui.outcome.locator('pre')).toHaveText('{"k":1.50,"k":[2]}');
});

test('a result is shown exactly, and as text', async ({ ui }) => {
  await ui.launch(faulty());
  await ui.call('exact');
  await expect(ui.outcome.getByRole('treeitem')).toHaveText([
    'id 9007199254740993',
    'one 1.0',
    '2 "b"',
    '1 "a"',
    'k 1',
    'k 2',
  ]);
  await ui.tab('Raw').click();
  await expect(ui.outcome.locator('.monaco-editor')).toContainText('9007199254740993');
  await ui.call('markup');
  await expect(ui.outcome).toContainText('<img src=x onerror=');
  await expect(ui.outcome.locator('img')).toHaveCount(0);
});

test('a call shows progress and can be cancelled, and its late reply is kept', async ({ ui }) => {
  await ui.launch(faulty());
  await ui.call('slow', { steps: '25', pause: '200' });
  await expect(ui.outcome).toContainText(/\d+ of 25/);
  await ui.button('Cancel').click();
  await expect(ui.outcome).toContainText('The request was cancelled');
  await expect(ui.outcome).toContainText(/The reply came late.*finished/);
});

test('an invalid tool is listed with its problem, and a changed list is fetched again', async ({ ui }) => {
  await ui.launch(faulty('--invalid', '--page', '4'));
  await ui.openTool('broken');
  await expect(ui.region('Arguments')).toContainText('/inputSchema/properties must be an object');
  await ui.call('add_tool');
  await ui.openTool('added');
  await expect(ui.region('Arguments').getByRole('heading', { name: 'added' })).toBeVisible();
});

test('a 50 MB result arrives, as text and as structure', async ({ ui }) => {
  await ui.launch(faulty());
  await ui.call('large', { bytes: '50000000' });
  await expect(ui.outcome).toContainText(/ok.*50 MB.*BEGIN/);
  await ui.tab('Raw').click();
  await ui.outcome.getByRole('spinbutton').fill('999999');
  await ui.outcome.locator('.monaco-editor').click();
  await ui.page.keyboard.press('ControlOrMeta+End');
  await expect(ui.outcome.locator('.monaco-editor')).toContainText('END');

  await ui.tab('Result').click();
  await ui.field('structured').selectOption('true');
  await ui.button('Run').click();
  await ui.button('Show more after these 50').click();
  await expect(ui.outcome).toContainText('row 99');
});

test('the palette reaches a tool among thousands', async ({ ui }) => {
  await ui.launch(faulty('--tools', '5000'));
  await ui.page.keyboard.press('ControlOrMeta+k');
  await ui.page.getByRole('dialog').getByRole('combobox').fill('tool_4321');
  await expect(ui.page.getByRole('option', { name: 'tool_4321' })).toHaveAttribute('aria-selected', 'true');
  await ui.page.keyboard.press('Enter');
  await expect(ui.region('Arguments')).toContainText('Looks up record kind 4321.');
  await expect(ui.page.getByRole('option', { name: 'tool_4321' })).toBeInViewport();
});
