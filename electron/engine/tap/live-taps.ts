import type { TapEntry } from '../../../shared/api/taps.ts';
import type { CaptureLibrary } from '../capture/library.ts';

export interface TapHost {
  library: CaptureLibrary;
  grew(capture: string): void;
  changed(): void;
}

export class LiveTaps {
  constructor(readonly host: TapHost) {}

  get entries(): TapEntry[] {
    return [];
  }

  async close(): Promise<void> {}
}
