const OPENING_LENGTH = 64_000;
const LATEST_LENGTH = 64_000;

/** Enough of a run to diagnose its failure, when it may not be recorded: how it began, and its last stderr and events. */
export class Excerpt {
  private opening = '';
  private latest = '';

  /** Until then it wants frames too. */
  get isOpening(): boolean {
    return this.opening.length < OPENING_LENGTH;
  }

  get records(): string {
    return this.opening + this.latest;
  }

  add(records: string): void {
    if (this.isOpening) this.opening += records;
    else this.latest += records;
    if (this.latest.length > 2 * LATEST_LENGTH)
      this.latest = this.latest.slice(this.latest.lastIndexOf('\n', this.latest.length - LATEST_LENGTH) + 1);
  }
}
