import { Failure } from '../failure.ts';

/** Where a request stands on its way out, which decides what cancelling it takes. */
export class Delivery {
  /** False while it waits for a token or a socket, and again once it has been refused or redirected. */
  isWithServer = false;
  isWithdrawn = false;
  readonly abort = new AbortController();

  /** The server turned it away, so it has not been carried out. Throws if it must not be tried again. */
  cameBack(): void {
    this.isWithServer = false;
    this.throwIfWithdrawn();
  }

  throwIfWithdrawn(): void {
    if (this.isWithdrawn) throw new Failure('cancelled', 'The request was cancelled.');
  }
}
