import { afterEach, vi } from 'vitest';

// Files share a worker, so a fake clock, variable or function must end with its test, even one that failed.
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});
