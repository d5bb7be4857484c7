import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { listed, modern } from './support/servers.ts';
import { expect, test } from './support/window.ts';

const tool = (name: string, properties: object) => ({
  name,
  description: 'Reads one file from the project folder.',
  inputSchema: { type: 'object', properties },
});

test('findings show in the Check tab and beside their tool, and can be silenced', async ({ ui, scratch }) => {
  await ui.launch(listed(scratch, [tool('files.read', { path: { $ref: '#/$defs/Missing' } }), tool('other', {})]));
  await expect(ui.tab('Check')).toContainText(/\d/);
  await ui.tab('Check').click();
  const dangling = ui.page.getByRole('article').filter({ hasText: '#/$defs/Missing' }).first();
  await dangling.getByRole('button', { name: 'files.read' }).click();
  await ui.region('Arguments').locator('summary').click();
  await dangling.getByRole('button', { name: /^Silence/ }).click();
  await ui.tab('Check').click();
  await expect(ui.region('In every host')).not.toContainText('#/$defs/Missing');
  await ui.button('Restore').click();
  await expect(ui.region('In every host')).toContainText('#/$defs/Missing');

  await ui.button('Will it work in…').click();
  await expect(ui.field('files.read in OpenAI API: rejected')).toBeVisible();
  await ui.field(`other in Claude Code: accepted`).click();
  await expect(ui.field('As the model sees it')).toContainText('mcp__listed__other');
  await ui.button('Context cost').click();
  await expect(ui.field('Tokens by tool').getByRole('listitem')).toHaveText([/files\.read≈\d+/, /other≈\d+/]);
  await ui.button('Copy tools for').click();
  await ui.page.getByRole('menuitem', { name: /Bedrock/ }).click();
  await expect.poll(() => ui.app.evaluate(({ clipboard }) => clipboard.readText())).toContain('"toolSpec"');
});

test('two captures compare, and a finding on the wire marks its row', async ({ ui, scratch }) => {
  await ui.launch(listed(scratch, [tool('gone', {}), tool('kept', {})]));
  await ui.button('Stop').click();
  listed(scratch, [{ ...tool('kept', {}), 'x-result': { content: [{ type: 'text' }] } }]);
  await ui.button('Start').click();
  await expect(ui.tab('Tools')).toHaveText('Tools 1');
  await ui.call('kept');
  await ui.tab('Check').click();
  await ui.field('Compare with').selectOption({ index: 1 });
  await expect(ui.page.getByRole('article', { name: /^contract/ })).toContainText('gone');
  await ui.page.getByRole('article', { name: /^wire/ }).getByRole('button', { name: 'timeline' }).click();
  await expect(ui.rows('tools/call')).toContainText('finding');
  await expect(ui.region('Details').locator('.fix')).toBeVisible();
});

test('a failed start shows its fix, which leaves the Check tab once it is mended', async ({ ui, scratch }) => {
  fs.writeFileSync(path.join(scratch, 'server.cjs'), 'require("left-out")');
  await ui.type([process.execPath, path.join(scratch, 'server.cjs')]);
  await expect(ui.page.getByRole('note').locator('.fix').first()).toContainText('npm');
  await ui.tab('Check').click();
  await expect(ui.region('In every host')).toContainText('launch/missing-module');
  fs.writeFileSync(path.join(scratch, 'server.cjs'), `import(${JSON.stringify(pathToFileURL(modern()[1]!))})`);
  await ui.button('Restart').click();
  await expect(ui.region('In every host')).toContainText('schema/');
  await expect(ui.region('In every host')).not.toContainText('launch/');
});
