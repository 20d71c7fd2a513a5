import type { Program } from '../program.ts';
import { managerHandler, withVersion } from './packaged.ts';

const cargo = managerHandler({
  ecosystem: 'crates',
  adds: 'add',
  installs: 'install binstall',
  syncs: 'fetch update generate-lockfile',
  specs: (options) => [...withVersion(options, '@', '--version', '--vers'), ...options.values('--git')],
  packageFlags: {
    switch:
      '-q --quiet -v --verbose --locked --frozen --offline -f --force --dev --build --optional --no-default-features --all-features --dry-run -w --workspace',
    text: '-F --features -p --package --version --vers --git --branch --tag --rev --rename --bin --target --color',
    code: '--path',
    unknown: '--config -Z',
  },
  commands: {
    inert: ['$', 'version|help'],
    read: ['search|info'],
    develop: [
      'build|b|check|c|test|t|bench|run|r|doc|d|clippy|fmt|fix|clean|tree|metadata|package|new|init|remove|rm|vendor',
      'locate-project|pkgid|rustc|rustdoc|nextest|llvm-cov|tarpaulin|audit|deny|outdated|machete|udeps|expand|insta|miri|xtask|semver-checks|bloat|msrv|sort',
      'test|t|bench|nextest ** $',
      'publish --dry-run|-n',
    ],
    configure: ['uninstall|login|logout'],
    change: ['owner'],
    publish: ['publish|yank', 'release --execute|-x'],
    unknown: ['clean --target-dir', 'vendor *', 'rustc|rustdoc * **'],
  },
  flags: {
    switch: '--target --workspace',
    text: '-p --package -F --features --test -E --color',
    code: '--manifest-path',
    folder: '-C',
    unknown: '--config -Z',
  },
  outputs: '--target-dir --out-dir --artifact-dir --output-path --output-dir',
  tasks: true,
  starts: 'run r',
  restores: true,
  buildless: 'remove rm tree fmt clean metadata locate-project pkgid audit deny outdated new init',
});

export const RUST: readonly Program[] = [
  {
    names: ['cargo'],
    // A first word such as `+nightly` only picks the toolchain.
    handler: (command) =>
      /^\+[\w.-]+$/.test(command.args[0] ?? '') ? command.run(['cargo', ...command.args.slice(1)]) : cargo(command),
    examples: {
      allow: [
        'cargo test -p core -- --nocapture',
        'cargo +nightly clippy -- -D warnings',
        'cargo update',
        'cargo publish --dry-run',
      ],
      pass: [
        'cargo add serde -F derive',
        'cargo install ripgrep',
        'cargo install --path .',
        'cargo --config x=y build',
        'cargo xtask deploy',
        'cargo alias',
        "echo 'fn main() {}' > src/main.rs; cargo run",
      ],
      ask: ['cargo publish', 'cargo +stable yank --version 1.0.0'],
    },
  },
];
