import { expect, type Ui } from './window.ts';

/** Adds a rule in the dock, and waits until it is armed. */
export async function addRule(ui: Ui, filter: string, then = 'Hold it', fields: Record<string, string> = {}) {
  const dock = ui.region('Breakpoints and faults');
  if (!(await dock.isVisible())) await ui.button('Breakpoints').click();
  await ui.field('When a frame matches').fill(filter);
  const before = await dock.getByRole('switch').count();
  await dock.getByRole('combobox').selectOption(then);
  for (const [label, value] of Object.entries({ Times: '', ...fields }))
    await dock.getByLabel(label, { exact: true }).fill(value);
  await ui.button('Add rule').click();
  await expect(dock.getByRole('switch')).toHaveCount(before + 1);
}

export async function forwardEdited(ui: Ui, from: string, to: string) {
  const editor = ui.field('Held frame');
  await expect.poll(() => editor.inputValue()).toContain(from);
  await editor.fill((await editor.inputValue()).replace(from, to));
  await ui.button('Forward edited').click();
}

export async function answerByHand(ui: Ui, text: string) {
  await ui.button('Answer').click();
  const editor = ui.field('Your answer');
  await editor.fill((await editor.inputValue()).replace('"text":""', `"text":"${text}"`));
  await ui.button('Send answer').click();
}
