/** Begins a new session when the server has lost one. The requests that notice it together share one. */

/** A server that loses every session at once would otherwise be given new ones without end. */
const LIMIT = { most: 3, withinMs: 10_000 };

export class Renewal {
  running: Promise<void> | undefined;
  private times: number[] = [];

  constructor(private readonly begin: () => Promise<void>) {}

  /** Whether there is a new session to go on in. */
  async renew(): Promise<boolean> {
    if (!this.running) {
      const now = performance.now();
      this.times = [...this.times.filter((time) => now - time < LIMIT.withinMs), now];
      if (this.times.length > LIMIT.most) return false;
      this.running = this.begin().finally(() => (this.running = undefined));
    }
    return this.running.then(
      () => true,
      () => false,
    );
  }
}
