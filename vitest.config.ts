import { defaultExclude, defineConfig } from 'vitest/config';

/** The second tier: real hosts, the browser, or many processes. `npm test` leaves it to `npm run test:system`. */
const SYSTEM = ['test/e2e/*.test.ts', 'test/**/*.system.test.ts'];
/** `vi.mock` replaces a module for as long as its worker lives, so each of these files gets a new worker. */
const ISOLATED = ['test/**/*.isolated.test.ts'];

export default defineConfig({
  test: {
    projects: [
      { name: 'quick', include: ['test/**/*.test.ts'], exclude: [...defaultExclude, ...SYSTEM, ...ISOLATED] },
      { name: 'isolated', include: ISOLATED, isolate: true },
      { name: 'system', include: SYSTEM },
    ].map((project) => ({
      test: {
        // Importing the source takes longer than most files' tests, so a worker does it once for all its files.
        isolate: false,
        setupFiles: 'test/support/reset.ts',
        testTimeout: 60_000,
        ...project,
      },
    })),
    globalSetup: 'test/support/build.ts',
    // Many tests wait for processes, and the default would run one file at a time on two cores.
    maxWorkers: '150%',
  },
});
