import { spawnSync } from 'node:child_process';
import { beforeEach } from 'vitest';

/** Set by CI, where a test that lacks a prerequisite must fail and not be skipped. */
export const IS_REQUIRED = process.env.GATEHOUSE_E2E === 'required';

/** Whether a test can run. It throws if the prerequisite is both missing and required. */
export function isAvailable(prerequisite: string, isPresent: boolean) {
  if (!isPresent && IS_REQUIRED) throw new Error(`These tests need ${prerequisite}.`);
  return isPresent;
}

/** Skips all tests of a file if the prerequisite is missing. */
export function skipWithout(prerequisite: string, isPresent: boolean) {
  if (!isAvailable(prerequisite, isPresent)) beforeEach(({ skip }) => skip(`needs ${prerequisite}`));
}

/** The path of a program that a test needs, or an empty text if the test is to be skipped. */
export function findProgram(program: string) {
  const path = spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout.trim();
  return isAvailable(program, path !== '') ? path : '';
}
