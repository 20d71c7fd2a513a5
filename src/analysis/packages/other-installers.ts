import { posix } from 'node:path';
import type { Registry } from '../../core/artifact.ts';
import type { Invocation } from '../../core/effect.ts';
import { recent } from '../../core/util/memo.ts';

/**
 * Commands that name packages but have no program handler. They are never routine anyway, so their packages only need
 * to be looked up.
 */

interface Installer {
  readonly programs: readonly string[];
  readonly ecosystem: Registry;
  /** Each match in the arguments captures words that may be packages, or else one name and its version. */
  readonly pattern: RegExp;
}

const INSTALLERS: readonly Installer[] = [
  { programs: ['cnpm', 'pn', 'volta', 'expo', 'ng', 'vue'], ecosystem: 'npm', pattern: /^(?:add|install|i) (.*)/g },
  { programs: ['ni'], ecosystem: 'npm', pattern: /(.+)/g },
  { programs: ['nlx', 'dx'], ecosystem: 'npm', pattern: /^(?:-\S+ )*(\S+)/g },
  { programs: ['yarn'], ecosystem: 'npm', pattern: /^set resolution \S+ (npm:\S+)/g },
  { programs: ['easy_install'], ecosystem: 'pypi', pattern: /(.+)/g },
  { programs: ['pixi'], ecosystem: 'pypi', pattern: /^(?=.* --pypi)add (.*)/g },
  { programs: ['poetry'], ecosystem: 'pypi', pattern: /^self add (.*)/g },
  { programs: ['pipx'], ecosystem: 'pypi', pattern: /^runpip \S+ install (.*)/g },
  { programs: ['cargo-binstall'], ecosystem: 'crates', pattern: /(.+)/g },
  { programs: ['ruby'], ecosystem: 'rubygems', pattern: /^-S gem install (.*)/g },
  // These add a dependency to the manifest, from which a later install in the same call would pick it up unnoticed.
  {
    programs: ['npm', 'pnpm'],
    ecosystem: 'npm',
    pattern: /[dD]ependencies[.[]((?:(?![dD]ependencies[.[])[^=\]\s])+)\]?=(\S*)/g,
  },
  { programs: ['go'], ecosystem: 'go', pattern: /-require[= ](\S+)/g },
];

const installersFor = recent((program) =>
  INSTALLERS.filter(({ programs }) => programs.includes(posix.basename(program))),
);

export function mayNamePackages({ program }: Invocation): boolean {
  return installersFor(program).length > 0;
}

export function packagesNamedBy({ program, args }: Invocation): { ecosystem: Registry; spec: string }[] {
  return installersFor(program).flatMap(({ ecosystem, pattern }) =>
    [...args.join(' ').matchAll(pattern)]
      .flatMap(([, words = '', version]) => (version === undefined ? words.split(' ') : `${words}@${version}`))
      .filter((word) => !word.startsWith('-'))
      .map((spec) => ({ ecosystem, spec })),
  );
}
