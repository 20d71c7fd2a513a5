import type { Flags } from '../../../../core/program.ts';
import { splitWords } from '../../../../core/text/words.ts';
import { joinFlags, type Tool, toolHandler } from '../tool.ts';
import * as verbs from './verbs.ts';

/** The flags and subcommands of npm, pnpm, Yarn and Bun. */

const SHARED: Flags = {
  switch: `-s --silent -q --quiet --verbose --json --color --no-color --no-progress -g --global -D --save-dev --dev -E
    --save-exact --exact -O --save-optional --optional -P --save-prod --prod --production --save-peer --peer -S --save
    --no-save -f --force --offline --prefer-offline --prefer-online --ignore-scripts --dry-run --frozen-lockfile
    --no-frozen-lockfile --lockfile-only --no-lockfile --no-optional --if-present -y --yes --no --no-install --latest -L
    --ignore-engines --provenance --no-git-tag-version --no-git-checks --allow-same-version --workspaces --no-cache -v`,
  text: '--registry --loglevel --reporter --tag --access --otp --omit --include --package --preid -m --message --cpu --os',
  create: '--pack-destination --cache --store-dir --cache-dir --cache-folder',
};
export const NPM = joinFlags(SHARED, {
  switch: `-ws --ws --include-workspace-root --legacy-peer-deps --strict-peer-deps --no-audit --no-fund --audit --fund -d
    --package-lock --no-package-lock --package-lock-only --foreground-scripts --install-links --progress --no-bin-links`,
  text: '-w --workspace -c --call -p --location --audit-level --before --install-strategy --only --save-prefix',
  folder: '--prefix -C',
});
export const PNPM = joinFlags(SHARED, {
  switch: `-r --recursive -w --workspace-root --workspace --parallel --stream --sequential --aggregate-output --no-bail
    --bail -c --shell-mode --shamefully-hoist --fix-lockfile --ignore-workspace --prefer-frozen-lockfile --fail-if-no-match
    --no-strict-peer-dependencies --strict-peer-dependencies --include-workspace-root`,
  text: '-F --filter --filter-prod --workspace-concurrency --resume-from --depth',
  folder: '-C --dir --prefix',
});
export const YARN = joinFlags(SHARED, {
  switch: `--immutable --immutable-cache --check-cache --check-files --pure-lockfile --non-interactive --inline-builds -W
    --ignore-workspace-root-check -T --top-level --major --minor --patch`,
  text: '-p --mode --network-timeout --new-version',
  folder: '--cwd',
});
export const BUN = joinFlags(SHARED, {
  switch: '-d -b --bun --watch --hot --smol --no-summary --no-verify --no-env-file --parallel --sequential',
  text: '-F --filter -p --elide-lines --linker --backend --port --conditions',
  use: '--env-file',
  folder: '--cwd',
});

/** The subcommands that need no more than a table, of all four managers. */
const OTHERS: Tool = {
  operands: ['text'],
  commands: {
    read: [
      'ls|list|la|ll|why|explain|outdated|view|v|info|show|search|find|s|se|fund|doctor|ping|whoami|root|prefix|bin|help',
      'query|licenses|diff|sbom|audit|versions|help-search|completion',
      'config|c|pkg|dist-tag|dist-tags|owner|access|cache|store|workspaces get|list|ls|dir|path|status|verify|info',
      'get',
      'pm ls|bin|hash|whoami|view|why|untrusted',
      'pm cache $',
      'npm info|whoami|audit',
    ],
    configure: ['link|ln|unlink|set|login|adduser|logout|setup|self-update|env', 'config|c|cache|store|global|pm'],
    reveal: ['config|c get *_auth*|*Token*|*password*', 'get *_auth*|*Token*|*password*', 'token create'],
    change: ['owner|access|team|org|token|profile|hook|star|unstar'],
    publish: ['unpublish|deprecate|undeprecate', 'dist-tag|dist-tags|tag add|set|rm|remove', 'npm publish'],
  },
  flags: {
    text: '--registry -w --workspace -F --filter --depth --prefix -C --dir --cwd',
    unknown: '--userconfig --diff',
  },
};
export const others = toolHandler(OTHERS);
export const OTHER_NAMES = new Set(
  Object.values(OTHERS.commands ?? {}).flatMap((patterns) => patterns.flatMap(firstWords)),
);

function firstWords(pattern: string): string[] {
  return splitWords(pattern)[0]?.split('|') ?? [];
}

export interface Manager {
  readonly flags: Flags;
  /** By their names, separated by spaces. */
  readonly verbs: Readonly<Record<string, verbs.Verb>>;
  /** Names that are its own, so that no script can have them. For npm that is every name. */
  readonly reserved?: string;
}

const COMMON = {
  'remove rm uninstall un': verbs.uninstall,
  'run run-script': verbs.run,
  'init create': verbs.create,
  publish: verbs.publish,
};
export const FORWARDING: readonly verbs.Verb[] = [verbs.run, verbs.exec, verbs.fetchAndRun, verbs.create];

function installAndTest(request: verbs.Request): void {
  verbs.install(request);
  verbs.runScript(request.members, 'test', []);
}

export const MANAGERS: Readonly<Record<'npm' | 'pnpm' | 'yarn' | 'bun', Manager>> = {
  npm: {
    flags: NPM,
    verbs: {
      ...COMMON,
      'install add i in ins inst insta instal isnt isnta isntal isntall': verbs.install,
      'install-test it install-ci-test cit sit clean-install-test': installAndTest,
      'ci clean-install ic install-clean isntall-clean dedupe ddp prune rebuild rb': verbs.sync,
      'update up upgrade udpate upd upda updat': verbs.update,
      'r unlink uni unin unins uninst uninsta uninstal': verbs.uninstall,
      'rum urn run- run-s run-sc run-scr run-scri run-scrip': verbs.run,
      'exec exe x': verbs.fetchAndRun,
      'link ln lin': verbs.link,
      'innit cr cre crea creat ini': verbs.create,
      'pu pub publ publi publis': verbs.publish,
      'pack pa pac': verbs.pack,
      'version verison ver vers versi versio': verbs.version,
    },
  },
  pnpm: {
    flags: PNPM,
    verbs: {
      ...COMMON,
      'install i add': verbs.install,
      'install-test it': installAndTest,
      'ci dedupe prune rebuild rb fetch import': verbs.sync,
      'update up upgrade': verbs.update,
      exec: verbs.exec,
      dlx: verbs.fetchAndRun,
      pack: verbs.pack,
      version: verbs.version,
    },
    reserved: 'deploy patch patch-commit patch-remove approve-builds server',
  },
  yarn: {
    flags: YARN,
    verbs: {
      ...COMMON,
      'install add': verbs.install,
      'dedupe rebuild': verbs.sync,
      'upgrade up': verbs.update,
      exec: verbs.exec,
      dlx: verbs.fetchAndRun,
      pack: verbs.pack,
      version: verbs.version,
    },
    reserved: 'plugin policies patch patch-commit unplug autoclean',
  },
  bun: {
    flags: BUN,
    verbs: { ...COMMON, 'install i add a': verbs.install, ci: verbs.sync, update: verbs.update, x: verbs.fetchAndRun },
    reserved: 'upgrade patch repl',
  },
};
