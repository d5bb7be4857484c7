import type { MockEntry } from '../../../shared/api/mocks.ts';

export class RunningMocks {
  constructor(readonly changed: () => void) {}

  get entries(): MockEntry[] {
    return [];
  }

  async close(): Promise<void> {}
}
