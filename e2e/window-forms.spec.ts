import { listed } from './support/servers.ts';
import { expect, test, type Ui } from './support/window.ts';

const string = { type: 'string' };
const object = (properties: object, rest: object = {}) => ({ type: 'object', properties, ...rest });
const toolsOf = (schemas: Record<string, object>) =>
  Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema }));
const fieldAt = (ui: Ui, pointer: string) => ui.page.locator(`[data-pointer="${pointer}"]`);
const press = (ui: Ui, pointer: string, name: string) =>
  fieldAt(ui, pointer).getByRole('button', { name, exact: true }).first().click();

async function expectSent(ui: Ui, json: string) {
  await expect(ui.field('Will be sent')).toHaveText(json);
  await ui.button('Run').click();
  await expect(ui.outcome.locator('pre.long-text')).toHaveText(json);
}

test('each field is omitted, null or a value, and defaults are only shown', async ({ ui, scratch }) => {
  const nullable = (schema: object) => ({ anyOf: [schema, { type: 'null' }], default: null, description: 'Outer' });
  const properties = {
    a: { type: ['string', 'null'], default: null },
    wrapped: nullable(string),
    choice: nullable({ type: 'string', enum: ['x', 'y'] }),
    n: { type: 'integer', default: 5 },
    on: { type: 'boolean', default: true },
    ratio: { type: 'number' },
    tags: { type: 'array', items: string },
  };
  await ui.launch(listed(scratch, toolsOf({ plain: object(properties, { required: ['a'] }) })));
  await ui.openTool('plain');
  await expect(fieldAt(ui, '/n')).toContainText('default 5');
  await expect(fieldAt(ui, '/wrapped')).toContainText('Outer');
  await ui.field('n').fill('7');
  await ui.field('n').fill('');
  await expectSent(ui, '{}');

  await press(ui, '/a', 'null');
  await ui.field('wrapped').fill('123');
  await ui.field('choice').selectOption('y');
  await ui.field('n').fill('18014398509481985');
  await ui.field('on').selectOption('false');
  await ui.field('ratio').pressSequentially('-3.050');
  await press(ui, '/tags', 'empty');
  await expect(fieldAt(ui, '/n')).toContainText('would round it');
  await expectSent(
    ui,
    '{"a":null,"wrapped":"123","choice":"y","n":18014398509481985,"on":false,"ratio":-3.050,"tags":[]}',
  );
  await press(ui, '/wrapped', 'empty');
  await press(ui, '/a', 'omit');
  await expect(ui.field('Will be sent')).toContainText('{"wrapped":"","choice"');
});

test('references are followed, recursion opens a level at a time, and a dangling one spoils only its field', async ({
  ui,
  scratch,
}) => {
  const properties = {
    p: { $ref: '#/$defs/P' },
    next: { $ref: '#' },
    lost: { $ref: '#/$defs/Missing' },
    kids: { type: 'array', items: { $ref: '#' } },
  };
  await ui.launch(
    listed(scratch, toolsOf({ refs: object(properties, { $defs: { P: object({ n: { type: 'integer' } }) } }) })),
  );
  await ui.openTool('refs');
  await ui.field('n').fill('1');
  await expect(fieldAt(ui, '/lost')).toContainText('#/$defs/Missing');
  await ui.field('lost').fill('[1');
  await expect(ui.button('Run')).toBeDisabled();
  await ui.field('lost').fill('[1]');
  await expect(fieldAt(ui, '/next/p')).toHaveCount(0);
  await ui.button('Open next').click();
  await expect(fieldAt(ui, '/next/p')).toHaveCount(1);
  await expect(fieldAt(ui, '/next/next/p')).toHaveCount(0);
  await press(ui, '/kids', 'Add item to kids');
  await fieldAt(ui, '/kids/0/lost').getByRole('textbox').fill('true');
  await expectSent(ui, '{"p":{"n":1},"lost":[1],"kids":[{"lost":true}]}');
});

test('unions have a picker, at the root and in arrays, and a branch keeps what was typed in it', async ({
  ui,
  scratch,
}) => {
  const root = {
    type: 'object',
    oneOf: [object({ k: { const: 1 }, x: string }), object({ k: { const: 2 }, y: string })],
  };
  const inner = object({
    list: { type: 'array', items: { anyOf: [object({ a: string }), object({ b: string })] } },
    id: { type: ['string', 'integer'] },
  });
  await ui.launch(listed(scratch, toolsOf({ root, inner })));
  await ui.openTool('root');
  await ui.field('x').fill('one');
  await ui.button('k: 2').click();
  await ui.field('y').fill('two');
  await expectSent(ui, '{"k":2,"y":"two"}');
  await ui.button('k: 1').click();
  await expectSent(ui, '{"k":1,"x":"one"}');

  await ui.openTool('inner');
  await ui.button('Add item to list').click();
  await ui.field('a').fill('first');
  await ui.button('Add item to list').click();
  await press(ui, '/list/1', 'b');
  await ui.field('b').fill('second');
  await ui.button('Move list[1] up').click();
  await press(ui, '/id', 'integer');
  await expect(ui.field('Will be sent')).not.toContainText('"id"');
  await ui.field('id').fill('4');
  await ui.field('id').fill('');
  await ui.field('id').fill('42');
  await expectSent(ui, '{"list":[{"b":"second"},{"a":"first"}],"id":42}');
  await press(ui, '/id', 'string');
  await ui.field('id').fill('42');
  await ui.button('Remove list[0]').click();
  await expectSent(ui, '{"list":[{"a":"first"}],"id":"42"}');
});

test('enum arrays, tuples, maps, conditionals and files', async ({ ui, scratch }) => {
  const properties = {
    levels: {
      type: 'array',
      items: {
        anyOf: [
          { const: 1, title: 'One' },
          { const: 2, title: 'Two' },
        ],
      },
    },
    point: { type: 'array', prefixItems: [{ type: 'number' }, string], items: false },
    counts: { type: 'object', additionalProperties: { type: 'integer' } },
    data: { type: 'string', contentEncoding: 'base64' },
    country: { enum: ['US', 'NL'] },
  };
  const conditional = JSON.parse(
    '{"if":{"properties":{"country":{"const":"US"}}},"then":{"properties":{"zip":{"type":"string","pattern":"^[0-9]{5}$"}}}}',
  );
  await ui.launch(listed(scratch, toolsOf({ mixed: object(properties, conditional) })));
  await ui.openTool('mixed');
  await ui.field('Two (2)').check();
  await ui.button('Add 2 items to point').click();
  await ui.field('point[0]').fill('1.5');
  await ui.field('point[1]').fill('1.5');
  await ui.button('Add entry to counts').click();
  await ui.field('counts key 1').pressSequentially('__proto__');
  await ui.field('counts value 1').fill('3');
  await ui
    .field('File for data')
    .setInputFiles({ name: 'a.bin', mimeType: 'text/plain', buffer: Buffer.from([0, 255, 7]) });
  await expect(ui.field('zip')).toHaveCount(0);
  await ui.field('country').selectOption('US');
  await ui.field('zip').fill('12');
  await expect(fieldAt(ui, '/zip')).toContainText('does not match pattern');
  const sent = '{"levels":[2],"point":[1.5,"1.5"],"counts":{"__proto__":3},"data":"AP8H","country":"US","zip":"12"}';
  await expectSent(ui, sent);
  await expect(ui.outcome).toContainText('The server accepted arguments that its own schema forbids');

  await ui.button('JSON').click();
  await expect(ui.field('Against the schema')).toContainText('/zip');
  await expect(ui.page.locator('.monaco-editor .squiggly-error')).toHaveCount(1);
  await ui.button('Form').click();
  await expect(ui.field('Will be sent')).toHaveText(sent);
  await ui.button('Fill in an example').click();
  await expect(ui.field('Will be sent')).not.toHaveText(sent);
  await ui.button('Run').click();
  await expect(ui.outcome).not.toContainText('forbids');
});

test('nothing typed is lost, swapped or left behind', async ({ ui, scratch }) => {
  const shared = {
    ...object({ account: string }),
    oneOf: [object({ k: { const: 'a' }, x: string }), object({ k: { const: 'b' } })],
  };
  const range = {
    ...object({ type: { const: 'range' }, lo: string }, { required: ['type'] }),
    type: ['object', 'null'],
  };
  const conditional = JSON.parse(
    '{"if":{"properties":{"country":{"const":"US"}}},"then":{"properties":{"zip":{"type":"string"}}}}',
  );
  const free = object(
    { id: string, range, country: { enum: ['US', 'NL'] } },
    { additionalProperties: string, ...conditional },
  );
  const sent = ui.field('Will be sent');
  await ui.launch(listed(scratch, toolsOf({ shared, free })));
  await ui.openTool('shared');
  await ui.field('account').fill('PROD');
  await ui.field('x').fill('kept');
  await ui.button('b').click();
  await ui.field('account').fill('TEST');
  await ui.button('JSON').click();
  await ui.button('Form').click();
  await ui.button('a').click();
  await expect(sent).toHaveText('{"k":"a","x":"kept","account":"TEST"}');

  await ui.openTool('free');
  await ui.field('lo').fill('1');
  await ui.field('lo').fill('');
  await expect(sent).toHaveText('{}');
  await ui.field('lo').fill('2');
  await press(ui, '/range', 'null');
  await ui.button('Undo').click();
  await expect(sent).toHaveText('{"range":{"type":"range","lo":"2"}}');
  await ui.field('lo').fill('');

  await ui.field('country').selectOption('US');
  await ui.field('zip').fill('12345');
  await ui.field('country').selectOption('NL');
  await expect(sent).toHaveText('{"country":"NL"}');
  await ui.field('country').selectOption('US');
  await ui.field('id').fill('keep');
  await ui.button('Add entry to arguments').click();
  await ui.field('arguments value 1').fill('val');
  await ui.field('arguments key 1').pressSequentially('idle');
  await expectSent(ui, '{"id":"keep","country":"US","zip":"12345","idle":"val"}');
});

test('results: the blame for a schema, Markdown without its HTML or images, JSON in text, and links', async ({
  ui,
  scratch,
}) => {
  const outputSchema = object({ n: { type: 'integer' } }, { required: ['n'] });
  const text = (value: string) => ({ content: [{ type: 'text', text: value }] });
  await ui.launch(
    listed(scratch, [
      {
        name: 'failed',
        outputSchema,
        'x-result': { ...text('quota used up'), isError: true, structuredContent: { code: 7 } },
      },
      { name: 'wrong', outputSchema, 'x-result': { ...text('done'), structuredContent: { n: 'seven' } } },
      { name: 'right', outputSchema, 'x-result': { ...text('{"n":7}'), structuredContent: { n: 7 } } },
      { name: 'prose', 'x-result': text('# Title\n<script>x</script>\n\n![pixel](http://127.0.0.1:9/p.png)') },
      { name: 'link', 'x-result': { content: [{ type: 'resource_link', name: 'n', uri: 'notes://7' }] } },
    ]),
  );
  await ui.call('failed');
  await expect(ui.outcome).toContainText('quota used up');
  await expect(ui.outcome).not.toContainText('outputSchema');
  await ui.call('wrong');
  await expect(ui.outcome).toContainText(/broke its own outputSchema.*\/n/);
  await ui.call('right');
  await expect(ui.outcome).toContainText(/≈\d+ tokens.*matches outputSchema/);
  await ui.button('Tree').click();
  await expect(ui.field('JSON in the text')).toHaveText('n 7');
  await ui.call('prose');
  await ui.button('Markdown').click();
  await expect(ui.outcome.getByRole('heading', { name: 'Title' })).toBeVisible();
  await expect(ui.outcome).toContainText('<script>x</script>');
  await expect(ui.outcome.locator('img, script')).toHaveCount(0);
  await ui.call('link');
  await ui.button('Read it').click();
  await expect(ui.outcome).toContainText('contents of notes://7');
});

test('a template is expanded by RFC 6570, with a field for each query variable', async ({ ui, scratch }) => {
  await ui.launch(listed(scratch, [{ name: 'any' }]));
  await ui.open('Resources', 'notes');
  await ui.field('dir').fill('a/b');
  await expect(ui.field('Will be read')).toHaveText('"notes://a%2Fb"');
  await ui.field('max').fill('5');
  await ui.button('Read').click();
  await expect(ui.outcome).toContainText('contents of notes://a%2Fb?max=5');
});
