/** Says when the window should hear that a capture has changed. A single reply shows at once, and a stream a few times a second. */

const PAUSE_MS = 120;
/** This many changes in a row are told at once, which covers a handshake. One more is earned with each pause. */
const BURST = 8;
/** A flood that pauses this long has probably ended. */
const SETTLED_MS = 8;

export class Pacer {
  private credit = BURST;
  private toldAt = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly tell: () => void) {}

  /** `flood` is much that has come at once; `more` is a flood that is known to go on. */
  changed(kind: 'little' | 'flood' | 'more'): void {
    clearTimeout(this.timer);
    const since = performance.now() - this.toldAt;
    const hasCredit = this.credit + since / PAUSE_MS >= 1;
    const wait = hasCredit && kind === 'little' ? 0 : (kind === 'more' ? 2 * PAUSE_MS : PAUSE_MS) - since;
    if (wait <= 0) this.tellNow();
    else
      this.timer = setTimeout(() => this.tellNow(), hasCredit && kind === 'flood' ? Math.min(wait, SETTLED_MS) : wait);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private tellNow(): void {
    const now = performance.now();
    this.credit = Math.max(0, Math.min(BURST, this.credit + (now - this.toldAt) / PAUSE_MS) - 1);
    this.toldAt = now;
    this.tell();
  }
}
