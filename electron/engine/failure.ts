import type { Diagnosis, Evidence } from '../../shared/capture/record.ts';

export type Stage = 'launch' | 'handshake' | 'exit' | 'timeout' | 'cancelled' | 'limit' | 'list';

/** Something that went wrong with a server: what happened, and the evidence for it. */
export class Failure extends Error implements Diagnosis {
  constructor(
    readonly stage: Stage,
    message: string,
    readonly evidence: Evidence[] = [],
  ) {
    super(message);
  }
}

const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the disk is read-only',
};

export function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return FILE_ERRORS[code ?? ''] ?? message;
}
