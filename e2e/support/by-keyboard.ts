import { expect, type Locator } from '@playwright/test';
import type { Ui } from './window.ts';

const MOST_PRESSES = 200;

/** Uses the window with keys alone: nothing here clicks, or sets the focus. */
export class Keys {
  constructor(private readonly ui: Ui) {}

  /** Goes the shorter way to it, with Tab or Shift+Tab. */
  async reach(target: Locator) {
    await expect(target).toBeEnabled();
    for (let presses = 0; presses < MOST_PRESSES; presses++) {
      const key = await target.evaluate((element) => {
        if (element === document.activeElement) return undefined;
        const isBehind = document.activeElement!.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING;
        return isBehind ? 'Shift+Tab' : 'Tab';
      });
      if (!key) return;
      await this.ui.page.keyboard.press(key);
    }
    throw new Error(`Tab does not reach ${String(target)}`);
  }

  async press(target: Locator | string | RegExp, key = 'Enter') {
    await this.reach(typeof target === 'string' || target instanceof RegExp ? this.ui.button(target) : target);
    await this.ui.page.keyboard.press(key);
  }

  async type(field: string, text: string) {
    await this.press(this.ui.field(field), 'ControlOrMeta+a');
    await this.ui.page.keyboard.type(text);
  }

  async tab(name: string) {
    const views = this.ui.page.getByRole('tablist', { name: 'Views' });
    await this.ui.tab(name).waitFor();
    await this.reach(views.getByRole('tab', { selected: true }));
    const names = await views.getByRole('tab').allInnerTexts();
    const [from, to] = [await views.getByRole('tab', { selected: true }).innerText(), name].map((wanted) =>
      names.findIndex((one) => one.startsWith(wanted.split(/\s/)[0]!)),
    );
    // The tabs wrap around.
    const isAhead = (to! - from! + names.length) % names.length <= names.length / 2;
    await this.stepTo(this.ui.tab(name), isAhead ? 'ArrowRight' : 'ArrowLeft');
  }

  async menu(button: string, item: string | RegExp) {
    await this.press(button);
    await expect(this.ui.page.getByRole('menuitem').first()).toBeFocused();
    await this.stepTo(this.ui.page.getByRole('menuitem', { name: item }), 'ArrowDown');
    await this.ui.page.keyboard.press('Enter');
  }

  /** The list of captures is one stop for Tab. */
  async capture(item: Locator) {
    await expect(item).toBeVisible();
    await this.press(this.ui.sidebar('Captures').and(this.ui.page.locator('[tabindex="0"]')), 'End');
    await this.stepTo(item, 'ArrowUp');
    await this.ui.page.keyboard.press('Enter');
  }

  async expectFocusKept() {
    await expect(this.ui.page.locator(':focus-visible')).toHaveCount(1);
  }

  /** These widgets move the focus a moment after the key. */
  private async stepTo(target: Locator, key: string) {
    const { page } = this.ui;
    while (!(await target.evaluate((element) => element === document.activeElement))) {
      const before = await page.evaluateHandle(() => document.activeElement);
      await page.keyboard.press(key);
      await expect
        .poll(() => before.evaluate((element) => element === document.activeElement), { intervals: [10] })
        .toBe(false);
    }
  }
}
