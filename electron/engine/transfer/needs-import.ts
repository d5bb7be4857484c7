import { messageOf } from '../../../shared/format.ts';
import { readHeader } from '../capture/header.ts';

/** False for a capture. It throws for one of a newer format, and for a file that is missing, empty or a pipe. */
export function needsImport(file: string): boolean {
  try {
    readHeader(file);
    return false;
  } catch (error) {
    if (messageOf((error as Error).cause).startsWith('is not a Tapline capture')) return true;
    throw error;
  }
}
