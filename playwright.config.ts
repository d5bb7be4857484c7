import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  // Generous, because these tests check behaviour. Speed is the benchmark's job.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 2,
  // Launching Electron can fail for reasons outside the app. A test that needs its retry is listed as flaky.
  retries: 1,
  forbidOnly: true,
  reporter: 'list',
});
