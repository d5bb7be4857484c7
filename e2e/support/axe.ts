import fs from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** No serious or critical violation on what the page now shows, in either theme. */
export async function expectAccessible(page: Page, screen: string) {
  // Evaluated through the debugger, since the page's policy allows no inline script.
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(AXE);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const violations = await page.evaluate(async () => {
      const { violations: all } = await (globalThis as any).axe.run({ iframes: false, resultTypes: ['violations'] });
      return all
        .filter(({ impact }: any) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }: any) =>
          nodes.slice(0, 5).map((node: any) => `${id}: ${node.target} ${node.failureSummary}`),
        );
    });
    expect.soft(violations, `${screen}, ${colorScheme}`).toEqual([]);
  }
}
