import { posix } from 'node:path';
import { FETCHED } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import type { PendingWrite } from '../files/pending-writes.ts';

const TEST_FILE =
  /(?:^|[/._-])(?:tests?|spec|cy|bench)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest)\.py$|[a-z]tests?\.(?:java|kt|scala|cs|php|swift)$|\/(?:tests?|__tests__|spec)\//i;
const RUNNER_SETTINGS = /\/(?:vite|vitest|jest|playwright|cypress)\.(?:config|setup)\.\w+$/;

/** The endings of the files that a test runner runs, and the interpreter that stands in for it if the gate reads them. */
const LANGUAGES = {
  javascript: { ending: /\.[cm]?[jt]sx?$/, interpreter: 'node' },
  python: { ending: /\.py$/, interpreter: 'python3' },
  powershell: { ending: /\.ps1$/, interpreter: 'pwsh' },
  other: {
    ending: /\.(?:go|rs|rb|php|java|kt|scala|cs|exs|swift|dart|zig|hs|ml|erl|gleam|cr|nim|lua|bats|sh|t)$/,
    interpreter: undefined,
  },
};

type TestLanguage = keyof typeof LANGUAGES;

export function isRunnerSettings(path: string): boolean {
  return RUNNER_SETTINGS.test(path);
}

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}

/**
 * Judges the tests that the call itself spells out or downloads, as if they were typed. A runner may pick up any of
 * them, besides the files that it is given. Those that earlier calls wrote are read for definite harm.
 */
export function followWrittenTests(command: Command, language: TestLanguage): void {
  const { ending, interpreter } = LANGUAGES[language];
  const { files } = command.fileSystem;
  const isGiven = (pendingWrite: PendingWrite): boolean =>
    command.args.some(
      (word) =>
        files.pendingWrite(posix.normalize(command.absolute(word.replace(/^-[\w-]+=|::.*/g, '')))) === pendingWrite,
    );
  for (const [path, pendingWrite] of files.writesBelow(command.cwd)) {
    if (!ending.test(path) || !pendingWrite.contents.some((text) => /\w/.test(text) || text.includes(FETCHED)))
      continue;
    if (!isTestFile(path.slice(command.cwd.length)) && !RUNNER_SETTINGS.test(path) && !isGiven(pendingWrite)) continue;
    if (interpreter) command.run([interpreter, path]);
    else command.unknown(`the test ${path}, which the call writes`, 'code');
  }
  if (language === 'javascript' || language === 'python') command.readChangedCode({ language, runs: 'tests' });
}
