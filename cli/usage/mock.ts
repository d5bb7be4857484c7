import type { Command } from 'commander';

export function declareMock(_program: Command, _words: string[]): void {}
