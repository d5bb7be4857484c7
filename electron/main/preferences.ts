/** How the window was left. A value that is missing or damaged gives way to its default. */
import * as z from 'zod/mini';
import { dataFolder, readJson, writeJson } from '../engine/data-folder.ts';

export const ZOOM_STEPS = [0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];
const SAVE_DELAY_MS = 500;

const length = z.int().check(z.positive());
const schema = z.object({
  bounds: z.catch(z.optional(z.object({ x: z.int(), y: z.int(), width: length, height: length })), undefined),
  isMaximized: z.catch(z.boolean(), false),
  zoom: z.catch(z.literal(ZOOM_STEPS), 1),
  theme: z.catch(z.enum(['system', 'light', 'dark']), 'system'),
});

type Values = z.infer<typeof schema>;

export class Preferences {
  values: Values;
  private readonly file = dataFolder('window', 'window.json');
  private pendingSave: NodeJS.Timeout | undefined;

  constructor() {
    try {
      this.values = schema.parse(readJson(this.file));
    } catch {
      this.values = schema.parse({});
    }
  }

  change(change: Partial<Values>): void {
    this.values = { ...this.values, ...change };
    clearTimeout(this.pendingSave);
    this.pendingSave = setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  save(): void {
    if (!this.pendingSave) return;
    clearTimeout(this.pendingSave);
    this.pendingSave = undefined;
    try {
      writeJson(this.file, this.values);
    } catch {
      // The next window opens as the last one did.
    }
  }
}
