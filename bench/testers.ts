/** The features that exercise a server: the probe, a load run and a model's turn. */
import fs from 'node:fs';
import path from 'node:path';
import { setModel } from '../e2e/support/models-window.ts';
import { type Api, startModel } from '../e2e/support/models.ts';
import { listed } from '../e2e/support/servers.ts';
import { type Feature, inWindow, tapline } from './feature.ts';
import { click, element, shows, timed, until } from './page.ts';
import { timeCommand } from './work.ts';

const PANEL = '[role=tabpanel]';
const inputSchema = { type: 'object', properties: { text: { type: 'string' }, count: { type: 'integer' } } };

const readers = (scratch: string, count: number): string[] =>
  listed(
    scratch,
    Array.from({ length: count }, (_, index) => ({
      name: `read_${index}`,
      inputSchema,
      annotations: { readOnlyHint: true },
      'x-result': { isError: true, content: [{ type: 'text', text: 'Not found' }] },
    })),
  );

const modelTurn = (api: Api): Feature => ({
  size: 20_000,
  unit: 'characters',
  prepare: (size, scratch) => ({
    async window() {
      const model = await startModel(api);
      model.script.push({ text: '- one **item** here\n'.repeat(size / 20) });
      fs.rmSync(path.join(scratch, 'home/agent.json'), { force: true });
      return inWindow(scratch, ['--', ...readers(scratch, 10)], async (ui) => {
        await ui.tab('Agent').click();
        await setModel(ui, model);
        await ui.field('Message').fill('List them');
        return timed(click(element('button', 'Send')), until(shows(PANEL, '100 tokens in')));
      })().finally(model.close);
    },
  }),
});

export const TESTERS: Record<string, Feature> = {
  probe: {
    size: 2,
    unit: 'tools',
    prepare(size, scratch) {
      const server = readers(scratch, size);
      return {
        command: () => timeCommand(tapline('probe', '--seed', '1', '--', ...server), `to ${size} tools`).took,
        window: inWindow(scratch, ['--', ...server], async (ui) => {
          await ui.tab('Probe').click();
          await ui.field('read_0').waitFor();
          const isDone = `${shows(PANEL, `to ${size} tools`)} && ${element('button', 'Start probe')}`;
          return timed(click(element('button', 'Start probe')), until(isDone));
        }),
      };
    },
  },
  load: {
    size: 5000,
    unit: 'calls',
    prepare(size, scratch) {
      const server = readers(scratch, 1);
      const done = `${size.toLocaleString('en')} calls`;
      return {
        command: () => timeCommand(tapline('load', 'read_0', '--count', String(size), '--', ...server), done).took,
        window: inWindow(scratch, ['--cwd', scratch, '--', ...server], async (ui) => {
          fs.rmSync(path.join(scratch, 'calls.json'), { force: true });
          await ui.openTool('read_0');
          await ui.button('Save call').click();
          await ui.field('Name').fill('Read');
          await ui.field('File').fill(path.join(scratch, 'calls.json'));
          await ui.button('Save').click();
          await ui.tab('Load').click();
          await ui.field('Count').fill(String(size));
          return timed(click(element('button', 'Start load')), until(shows(PANEL, `Done: ${done}`)));
        }),
      };
    },
  },
  "a model's reply, Anthropic": modelTurn('anthropic'),
  "a model's reply, OpenAI": modelTurn('openai-chat'),
};
