import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{shared,electron,cli,renderer}/**/*.test.ts'],
    setupFiles: ['e2e/support/seed.ts'],
    testTimeout: 60_000,
  },
});
