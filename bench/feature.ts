/** A feature as the benchmark times it: at a usual size and at ten times that, through each front that has it. */
import { CLI } from '../e2e/support/servers.ts';
import type { AppWindow } from '../e2e/support/window.ts';
import { click, element, tabOf, until } from './page.ts';
import { inFreshWindow, sample, type Sample } from './tapline-window.ts';

export interface Feature {
  size: number;
  unit: string;
  /** Makes the input, and gives a timed run through each front that has the feature. */
  prepare(size: number, scratch: string): { command?: () => number; window(): Promise<Sample> };
}

export const tapline = (...args: string[]): string[] => [process.execPath, CLI, ...args];
export const tab = (id: string): string => until(element(tabOf(id))) + click(element(tabOf(id)));

export const inWindow =
  (scratch: string, args: string[], work: (ui: AppWindow) => Promise<string> | string) => (): Promise<Sample> =>
    inFreshWindow(scratch, args, async (ui) => {
      const script = await work(ui);
      await ui.page.waitForTimeout(700);
      return sample(ui, script);
    });
