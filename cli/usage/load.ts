import type { Command } from 'commander';

export function declareLoad(_program: Command, _words: string[]): void {}
