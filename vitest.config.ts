import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    testTimeout: 60_000,
    // Most tests wait for processes, and the default would run one file at a time on two cores.
    maxWorkers: '150%',
  },
});
