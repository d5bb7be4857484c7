import { defineConfig } from '@playwright/test';
import base from '../playwright.config.ts';

export default defineConfig({
  ...base,
  testDir: '.',
  outputDir: '../test-results/interop',
  // Two workers would install into the same folder at once.
  workers: 1,
});
