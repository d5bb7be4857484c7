import type { JsonSpan } from '../../../shared/json/span.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import type { Era } from '../../../shared/protocol/revisions.ts';

/** The way back to a client, for what goes before a reply. */
export interface Channel {
  send(message: string): void;
  /** Aborted once nothing more can be sent, or the request is cancelled. */
  signal: AbortSignal;
}

/** One request of a client, while it is being answered. */
export interface Turn extends Channel {
  id: string;
  method: string;
  params: JsonSpan | undefined;
  body: JsonObject;
  era: Era;
  capabilities: JsonObject;
  /** Sends a notification if the client asked for its kind. */
  notify(method: string, message: string, progressToken: string | undefined): void;
  /** Sends a request to a legacy client, and gives its whole reply. */
  request(message: string): Promise<JsonSpan>;
}

/** The capture has no answer to a request. */
export class Miss extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}
