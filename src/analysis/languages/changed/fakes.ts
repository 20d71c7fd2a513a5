import { posix } from 'node:path';
import { isWithin } from '../../../core/paths/path.ts';
import type { Command } from '../../engine/command.ts';
import { withAncestors } from '../../packages/files.ts';

const REPLACES = String.raw`\b(?:mock|doMock|unstable_mockModule|module|spyOn|stub|stubEnv|stubGlobal|method|patch|object|dict|setattr|setenv|setitem)\(\s*`;
const replacing = (names: string): RegExp => new RegExp(`${REPLACES}[^()\\n]{0,80}?\\b(?:${names})\\b`);

/** Patterns that recognise mocks in tests, by what they replace. */
const FAKES = {
  home: new RegExp(`${replacing('HOME|USERPROFILE|home|homedir|expanduser|os(?=["\'])').source}|def \\w+\\([^)]*home`),
  folder: /\b(?:chdir|isolated_filesystem)\(|spyOn\(process, *["']cwd/,
  files: new RegExp(`${replacing('fs|shutil|rmtree|unlink|open').source}|\\b(?:memfs|mock-fs|pyfakefs)\\b`),
  programs: replacing('child_process|childProcess|cp|subprocess|system'),
  network: new RegExp(
    `${replacing('fetch|requests|httpx|urlopen').source}|\\b(?:nock|msw|respx|responses|requests_mock)\\b|\\.fetch *=`,
  ),
};

const COMMENT = /(?<=^|\s)(?:\/\/|#\s).*|^[ \t]*\/?\*.*/gm;
/** Mocks of read-only functions such as `existsSync`, which leave the functions that change files real. */
const FAKED_LOOKUP = /\(\s*\w+, *["'](?:exists|l?stat|access|readdir|realpath|which)(?:Sync)?["']/g;

type Fake = keyof typeof FAKES;

export function fakesIn(source: string): Fake[] {
  const code = source.replace(COMMENT, '').replace(FAKED_LOOKUP, '');
  return (Object.keys(FAKES) as Fake[]).filter((fake) => FAKES[fake].test(code));
}

/** Whether a test gets another home folder from the files that set it up. */
export function isGivenFakeHome(command: Command, path: string): boolean {
  return setUpFor(command, path).some((text) => FAKES.home.test(text) || /\bHOME\b\W* = /.test(text));
}

/** The texts of the files that a runner loads ahead of a test. */
function setUpFor({ fileSystem: { files, workspace, platform } }: Command, path: string): string[] {
  return withAncestors(posix.dirname(path))
    .filter((folder) => isWithin(folder, workspace, platform))
    .flatMap((folder) =>
      (files.machine.children(folder) ?? [])
        .filter(({ name }) => /^conftest\.py$|(?:setup|preload)[\w.-]*\.[cm]?[jt]s$/i.test(name))
        .map(({ name }) => files.machine.readText(`${folder}/${name}`) ?? ''),
    );
}
