import type { Command } from 'commander';

export function declareProbe(_program: Command, _words: string[]): void {}
