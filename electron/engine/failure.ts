import type { Diagnosis, Evidence } from '../../shared/capture/record.ts';

export type Stage =
  | 'launch'
  /** No HTTP response could be had. */
  | 'connect'
  /** There was a response, but no reply in it. */
  | 'http'
  | 'auth'
  | 'session'
  | 'handshake'
  | 'exit'
  | 'timeout'
  | 'cancelled'
  | 'input'
  | 'limit'
  | 'list';

/** Something that went wrong with a server: what happened, and the evidence for it. */
export class Failure extends Error implements Diagnosis {
  /** The HTTP status that came with it. */
  status?: number;
  /** What to change, where the rules have been asked. */
  fix?: string;

  constructor(
    readonly stage: Stage,
    message: string,
    readonly evidence: Evidence[] = [],
  ) {
    super(message);
  }

  /** Whether a POST that failed so may have met a server of HTTP+SSE. */
  get suggestsOtherTransport(): boolean {
    return this.status === undefined
      ? this.stage === 'http'
      : [400, 404, 405].includes(this.status) || (this.stage === 'http' && this.status < 300);
  }
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure((error as Error).name === 'AbortError' ? 'cancelled' : 'connect', reasonOf(error));
}

const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is as large as the system allows',
  EROFS: 'the disk is read-only',
};

export function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return FILE_ERRORS[code ?? ''] ?? message;
}

/** The user asked for something that cannot be done as asked. */
export class UsageError extends Error {}
