import type { ExportFormat } from '../hosts/write-config.ts';

export interface MockOptions {
  /** Zero takes any free one. */
  port: number;
  latency: boolean;
}

export interface MockMiss {
  /** From 1. */
  number: number;
  request: string;
  explanation: string;
}

export interface MockTally {
  answers: number;
  misses: number;
  /** Newest first. */
  latestMisses: MockMiss[];
}

export interface MockEntry extends MockTally {
  capture: string;
  name: string;
  latency: boolean;
  /** Absent while the capture is being read. */
  url?: string;
  /** Why it no longer serves. */
  failure?: string;
}

export interface MockCommands {
  startMock(capture: string, options: MockOptions): void;
  stopMock(capture: string): void;
  /** How a client launches the mock over stdio: as a host's config entry, or as a command line. */
  mockLaunch(capture: string, latency: boolean, format: ExportFormat | 'command'): string;
}
