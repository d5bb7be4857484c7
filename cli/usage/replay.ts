import type { Command } from 'commander';

export function declareReplay(_program: Command, _words: string[]): void {}
