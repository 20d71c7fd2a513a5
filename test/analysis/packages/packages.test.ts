import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { TEST_RECORD } from '../../../src/core/artifact.ts';
import { listHome, osv, outcomeOf, range } from '../../support/known-bad.ts';

const RECORDS = [
  osv('MAL-1', 'npm', 'evil'),
  osv('MAL-2', 'npm', '@good/lib', range({ introduced: '1.2.0' }, { fixed: '1.2.2' })),
  osv('MAL-3', 'PyPI', 'bad-snake'),
  osv('MAL-4', 'PyPI', 'fine.tool', { versions: ['2.0'] }),
  osv('MAL-5', 'crates.io', 'bad_crate'),
  osv('MAL-6', 'crates.io', 'arrays', { versions: ['0.3.10'] }),
  osv('MAL-7', 'RubyGems', 'bad-gem'),
  osv('MAL-8', 'RubyGems', 'shiny', { versions: ['0.6.2'] }),
  osv('MAL-9', 'Go', 'example.com/Evil/mod'),
  osv('MAL-10', 'Go', 'example.com/fine', { versions: ['1.2.3'] }),
];

type Files = Record<string, string | object>;

function project(files: Files = {}) {
  const home = listHome(Object.fromEntries(Object.entries(files).map(([path, text]) => [`project/${path}`, text])));
  home.fill(RECORDS);
  return home;
}

const COMMANDS: Record<string, string[]> = {
  'deny MAL-1': [
    ...['npm install', 'npm i -D', 'npm i -g', 'npm add', 'npm --prefix x install', 'npm exec', 'npm x --', 'npm link'],
    ...['pnpm add', 'pnpm i', 'pnpm -F web add', 'pnpm dlx', 'pnpx', 'yarn add', 'yarn global add', 'yarn dlx'],
    ...[
      'yarn workspace web add',

      'bun add',
      'bun install',
      'bun x',
      'bunx',
      'npx',
      'npx -y',
      'sudo npm i -g',
    ],
    ...[
      'node /usr/lib/node_modules/npm/bin/npm-cli.js i',
      'node --no-warnings /opt/npm/bin/npx-cli.js',
      'node /usr/bin/npm i',
    ],
    ...['/opt/npm/bin/npm-cli.js i', 'node .yarn/releases/yarn-4.1.0.cjs add', 'node /opt/pnpm/bin/pnpm.cjs add'],
    ...['deno add', 'deno install -g', 'deno x', 'deno add jsr:@std/path'],
    ...['npm i left-pad', 'npm install --no-such-flag', 'corepack pnpm add', 'docker run node npm i', 'ssh box npm i'],
  ]
    .map((start) => `${start} evil`)
    .concat(
      ...[
        'npm i evil@latest',
        'yarn up evil@1',
        'npm i x@npm:evil@1',
        'npm i @a/b@npm:evil',
        'npx -p evil tool',
        'npx --package=evil@1 x',
      ],
      ...['npm i https://registry.npmjs.org/evil/-/evil-1.0.0.tgz', 'sh -c "npm i ev"il', 'npm i evil@$V'],
      ...[
        'deno add npm:evil@1',
        'deno add x@npm:evil',
        'deno run -A npm:evil/cli',
        'deno npm:evil',
        'deno x -p evil x',
      ],
      ...['npm i NPM:evil', 'bun update evil', 'ni evil', 'nlx -y evil', 'volta install evil', 'npx expo install evil'],
      ...['yarn set resolution a@npm:1 npm:evil@1', 'npm pkg set x=1 devDependencies.evil=1 && npm i'],
      `npm pkg set dependencies.${'a'.repeat(300)}=npm:evil@1`,
      `echo '{"dependencies":{"evil":"1"}}' > package.json && npm install`,
    ),
  'deny MAL-2': [
    'npm i @good/lib@1.2.1',
    'npm i @good/lib@v1.2.0',
    'yarn add "@good/lib@>=1.2.0 <1.2.2"',
    'yarn add @good/lib@npm:1.2.1',
    'pnpm add https://mirror.example/npm/@good%2flib/-/lib-1.2.1.tgz',
  ],
  'ask MAL-2': ['npm i @good/lib', 'npm i @good/lib@^1', 'npx @good/lib@next', 'bun add @good/lib@1.2'],
  'deny MAL-3': [
    ...[
      '-m pip.__main__',
      '-m pip._internal',
      '/usr/bin/pip3',
      'pip.pyz',
      '.venv/lib/python3.12/site-packages/pip',
    ].map((start) => `python ${start} install bad-snake`),
    ...[
      'pip install',
      'pip3 install -U',
      'python -m pip install',
      'python3.12 -m pip install --user',
      '.venv/bin/pip install',
    ],
    ...[
      'uv add',
      'uv pip install',
      'uv tool install',
      'uv tool run',
      'uvx',
      'pipx install',
      'pipx run',
      'pipx inject x',
    ],
    ...['poetry add', 'poetry add -G dev', 'pipenv install', 'pdm add'],
  ]
    .map((start) => `${start} Bad_Snake`)
    .concat(
      ...['pip install "bad.snake[x,y]>=1; os_name==\'nt\'"', 'uvx --from bad-snake x', 'uvx --with bad-snake x'],
      ...[
        'uv run --with bad-snake x.py',
        'pipx run --spec bad-snake x',
        'pip install ./bad_snake-1.0-py3-none-any.whl',
      ],
      ...['pip install -r <(echo bad-snake)', 'poetry self add bad-snake', 'pipx runpip x install bad-snake'],
      ...['pip-sync', 'pipenv install -r', 'pipx inject x -r'].map((start) => `echo bad-snake > r.txt; ${start} r.txt`),
      `printf '# /// script\\n# dependencies = ["bad-snake"]\\n# ///' > s.py; pipx run s.py`,
      'echo bad-snake > r.txt && pip install -r r.txt',
      'cat > r.txt <<EOF\nflask\nbad-snake\nEOF\nuv pip install -r r.txt',
      'echo flask > r.txt; echo bad-snake >> r.txt; pip install -r r.txt',
    ),
  'deny MAL-4': [
    'pip install fine-tool==2.0.0',
    'uvx fine_tool@2',
    'poetry add "fine-tool[x]@2.0"',
    'uv add "fine-tool (==2.0)"',
  ],
  'ask MAL-4': [
    'pip install fine-tool',
    'pip install "fine-tool>=1"',
    'poetry add fine-tool@^2',
    'uvx fine-tool@latest',
  ],
  'deny MAL-5': [
    'cargo --config a=1 install bad-crate',
    'cargo-binstall bad-crate',
    'cargo add Bad-Crate',
    'cargo install bad_crate',
    'cargo +nightly install --locked bad-crate',
  ],
  'deny MAL-6': [
    'cargo update -p arrays --precise 0.3.10',
    'cargo install arrays@0.3.10',
    'cargo install arrays --version 0.3.10',
    'cargo add arrays@=0.3.10',
  ],
  'ask MAL-6': ['cargo add arrays', 'cargo add arrays@0.3.9'],
  'deny MAL-7': [
    'gem3.1 ins bad-gem',
    'ruby -S gem install bad-gem',
    'gem install bad-gem',
    'gem i rake bad-gem',
    'bundle add bad-gem',
    'gem exec bad-gem',
  ],
  'deny MAL-8': ['gem install shiny -v 0.6.2', 'gem install shiny:0.6.2', 'bundle add shiny --version "= 0.6.2"'],
  'ask MAL-8': ['gem install shiny', 'gem install shiny -v "~> 0.6"'],
  'deny MAL-9': [
    'go1.22.0 get example.com/Evil/mod',
    'go mod edit -require=example.com/Evil/mod@v1.0.0',
    'go get example.com/Evil/mod',
    'go install example.com/Evil/mod/cmd/x@latest',
    'go run example.com/Evil/mod@v1.0.0',
  ],
  'deny MAL-10': ['go get example.com/fine/...@v1.2.3'],
  'ask MAL-10': ['go get -u example.com/fine', 'go get example.com/fine@v1.2'],
  'ask unchecked': ['curl -o r.txt https://example.com/r && pip install -r r.txt'],
  clear: [
    ...[
      'npm view evil',
      'npm uninstall evil',
      'npm ls evil',
      'pnpm remove evil',
      'yarn remove evil',
      'echo npm i evil',
    ],
    ...['npm i evil-twin', 'npm i @good/evil', 'npm i evil@npm:left-pad', 'npm i ./evil', 'npm i @good/lib@1.2.2'],
    ...['nlx cowsay evil', 'npm pkg delete dependencies.evil', 'cargo update arrays --precise 0.3.9'],
    ...['deno remove evil', 'deno add jsr:evil', 'deno run evil', 'deno x cowsay evil'],
    ...['npx cowsay evil', 'pip install evil', 'pip uninstall bad-snake', 'pip show bad-snake', 'uv remove bad-snake'],
    ...[
      'pip install "fine-tool>2"',
      'cargo remove bad_crate',
      'cargo install arrays --version 0.3.9',
      'cargo add arrays@0.4',
    ],
    ...[
      'gem uninstall bad-gem',
      'gem install shiny -v 0.6.3',
      'go get example.com/Evil/mod@none',
      'go get example.com/Evil/module',
    ],
  ],
};

test.each(Object.entries(COMMANDS))('%s', (expected, commands) => {
  const outcomes = project()
    .check(...commands)
    .map(outcomeOf);
  expect(
    commands.flatMap((command, index) => (outcomes[index] === expected ? [] : `${command}: ${outcomes[index]}`)),
  ).toEqual([]);
});

const LIB = { 'package.json': { dependencies: { '@good/lib': '^1.0.0' } } };
const TOOL = { 'pyproject.toml': '[project]\nname = "x"\ndependencies = ["Fine_Tool[a]>=1"]' };
const packageLock = (version: string) => ({ packages: { '': {}, 'node_modules/@good/lib': { version } } });
const tomlLock = (name: string, version: string, source = '') =>
  `[[package]]\nname = "${name}"\nversion = "${version}"\n${source}`;

describe('a lockfile denies a bad pin and settles a good one', () => {
  const NPM = ['MAL-2', '1.2.1', '1.3.0', LIB] as const;
  const PYPI = ['MAL-4', '2.0', '2.1', TOOL] as const;
  test.each<[string, string, (version: string) => string | object, string, string, string, Files]>([
    ['npm ci', 'package-lock.json', packageLock, ...NPM],
    [
      'npm install',
      'npm-shrinkwrap.json',
      (version) => ({ dependencies: { a: { dependencies: { '@good/lib': { version } } } } }),
      ...NPM,
    ],
    ['npm install left-pad', 'package-lock.json', packageLock, ...NPM],
    ['pnpm install', 'pnpm-lock.yaml', (v) => `packages:\r\n\r\n  '@good/lib@${v}':\r\n    resolution: {}\r\n`, ...NPM],
    ['pnpm i', 'pnpm-lock.yaml', (v) => `packages:\n  /@good/lib@${v}(react@18.0.0):\n    dev: false\n`, ...NPM],
    ['pnpm i', 'pnpm-lock.yaml', (v) => `packages:\n  /@good/lib/${v}_react@18.0.0:\n    dev: false\n`, ...NPM],
    [
      'yarn',
      'yarn.lock',
      (v) => `# v1\n\na@1:\n  version "1.0.0"\n\n"@good/lib@^1.0.0", "@good/lib@1":\n  version "${v}"\n`,
      ...NPM,
    ],
    [
      'yarn install',
      'yarn.lock',
      (v) => `"@good/lib@npm:^1.0.0":\n  version: ${v}\n  resolution: "@good/lib@npm:${v}"\n`,
      ...NPM,
    ],
    ['deno install', 'deno.lock', (v) => ({ version: '5', npm: { [`@good/lib@${v}_react@18.0.0`]: {} } }), ...NPM],
    ['bun install', 'bun.lock', (v) => `{"packages": {"@good/lib": ["@good/lib@${v}", "", {}],},}`, ...NPM],
    [
      'uv sync',
      'uv.lock',
      (v) => tomlLock('fine-tool', v, 'source = { registry = "https://pypi.org/simple" }'),
      ...PYPI,
    ],
    ['uv run pytest', 'uv.lock', (v) => tomlLock('fine-tool', v), ...PYPI],
    ['poetry install', 'poetry.lock', (v) => tomlLock('Fine.Tool', v), ...PYPI],
    [
      'pipenv install',
      'Pipfile.lock',
      (v) => ({ default: { 'fine-tool': { version: `==${v}` } } }),
      'MAL-4',
      '2.0',
      '2.1',
      { Pipfile: '[packages]\nfine-tool = "*"' },
    ],
    [
      'cargo build',
      'Cargo.lock',
      (v) => tomlLock('arrays', v, 'source = "registry+x"'),
      'MAL-6',
      '0.3.10',
      '0.3.9',
      { 'Cargo.toml': '[dependencies]\narrays = "0.3"' },
    ],
    [
      'bundle install',
      'Gemfile.lock',
      (v) => `GEM\n  specs:\n    shiny (${v}-java)\n      bad-gem (> 9)\n`,
      'MAL-8',
      '0.6.2',
      '0.6.3',
      { Gemfile: "gem 'shiny', '~> 0.6'" },
    ],
  ])('%s with %s', (command, lockfile, lock, id, bad, good, manifest) => {
    const home = project(manifest);
    expect(outcomeOf(home.check(command)[0])).toBe(`ask ${id}`);
    home.write(`project/${lockfile}`, lock(bad));
    const [denied] = home.check(command);
    expect(outcomeOf(denied)).toBe(`deny ${id}`);
    expect(denied.reason).toContain(lockfile);
    home.write(`project/${lockfile}`, lock(good));
    expect(outcomeOf(home.check(command)[0])).toBe('clear');
  });
});

const EVIL = { dependencies: { evil: '*' } };
const SETTLED = { ...LIB, 'package-lock.json': packageLock('1.3.0') };
const BELOW = { 'package.json': { dependencies: { '@good/lib': '~1.1.0', other: '1' } } };
const GO_MOD = 'module x\n\nrequire (\n\texample.com/fine v1.2.3 // indirect\n)\n';

test.each<[string, string, Files]>([
  [
    'npm install',
    'deny MAL-1',
    { 'package.json': `\uFEFF${JSON.stringify({ devDependencies: { x: 'npm:evil@1' } })}` },
  ],
  ['cd src && npm install', 'deny MAL-1', { 'package.json': EVIL, 'src/x': '' }],
  ['npm install --prefix web', 'deny MAL-1', { 'web/package.json': EVIL }],
  ['npm install', 'deny MAL-1', { 'package.json': { workspaces: ['apps/*'] }, 'apps/a/package.json': EVIL }],
  ['npm install', 'clear', { 'package.json': { workspaces: ['apps/*', '!apps/a'] }, 'apps/a/package.json': EVIL }],
  [
    'cd b && pnpm i',
    'deny MAL-1',
    { 'pnpm-workspace.yaml': 'packages:\n- "**"', 'x/a/package.json': EVIL, 'b/package.json': {} },
  ],
  ['pnpm i', 'deny MAL-2', { 'pnpm-workspace.yaml': 'catalog:\n  "@good/lib": 1.2.1' }],
  ['npm install', 'deny MAL-2', { 'package.json': { overrides: { a: { '@good/lib': '1.2.1' } } } }],
  ['npm install', 'clear', { 'package.json': { dependencies: { evil: 'workspace:*' } } }],
  [
    'npm ci',
    'deny MAL-1',
    { 'package-lock.json': { packages: { 'node_modules/a/node_modules/x': { name: 'evil', version: '1.0.0' } } } },
  ],
  [
    'npm ci',
    'deny MAL-1',
    {
      'package-lock.json': { packages: { 'node_modules/x': { resolved: 'https://r.example/evil/-/evil-1.0.0.tgz' } } },
    },
  ],
  ['yarn', 'deny MAL-1', { 'yarn.lock': '"x@npm:evil@1":\r\n  version "1.0.0"\r\n' }],
  ['npm install', 'ask MAL-2', { ...LIB, 'package-lock.json': packageLock('0.9.0') }],
  ['pnpm install', 'ask MAL-2', SETTLED],
  ['npm update', 'ask MAL-2', SETTLED],
  ['npm udpate', 'ask MAL-2', SETTLED],
  ['pnpm update', 'clear', BELOW],
  ['pnpm update --latest', 'ask MAL-2', BELOW],
  ['pnpm update -L other', 'clear', BELOW],
  ['yarn up @good/lib', 'ask MAL-2', BELOW],
  ['yarn up "@good/*"', 'ask MAL-2', BELOW],
  ['uv sync --upgrade-package=fine-tool', 'ask MAL-4', { ...TOOL, 'uv.lock': tomlLock('fine-tool', '2.1') }],
  ['npm install --no-package-lock', 'ask MAL-2', SETTLED],
  ['rm package-lock.json && npm install', 'ask MAL-2', SETTLED],
  ['npm install @good/lib@1.3.0', 'clear', { ...LIB, 'package-lock.json': packageLock('1.2.1') }],
  ['pnpm i', 'clear', { 'pnpm-lock.yaml': "overrides:\n  '@good/lib@1.2.1': 1.3.0\n" }],
  ['npm uninstall evil', 'clear', { 'package.json': EVIL }],
  ['npm test', 'clear', { 'package.json': EVIL }],
  ['bun install', 'ask unchecked', { 'package.json': {}, 'bun.lockb': '\0' }],
  ['bun install', 'clear', { 'package.json': {}, 'bun.lockb': '\0', 'bun.lock': {} }],
  ['pnpm i', 'ask unchecked', { 'pnpm-lock.yaml': { packages: { 'evil@1.0.0': { resolution: { integrity: 'x' } } } } }],
  ['deno install', 'deny MAL-1', { 'deno.jsonc': '// x\n{ "imports": { "e/": "npm:/evil@^1/" } }' }],
  ['npm install', 'ask unchecked', { 'package.json': {}, 'package-lock.json': '<<<<<<< HEAD' }],
  [
    'pip install -r a.txt',
    'deny MAL-3',
    { 'a.txt': '-r a.txt\r\n--requirement=sub/b.txt # more\r\n', 'sub/b.txt': '-rc.txt', 'sub/c.txt': 'BAD_snake' },
  ],
  [`python -c "import pip; pip.main(['install', 'bad-snake'])"`, 'deny MAL-3', {}],
  [`python -c "import runpy, sys; sys.argv[1:] = ['install', 'bad-snake']; runpy.run_module('pip')"`, 'deny MAL-3', {}],
  [
    `python -c "import pip; from sys import argv; argv[:] = ['pip', 'install', 'bad-snake']; pip.main()"`,
    'deny MAL-3',
    {},
  ],
  [`python -c "import runpy; runpy.run_module('pip', run_name='__main__')" install bad-snake`, 'deny MAL-3', {}],
  [
    `python -c "import runpy, sys; sys.argv = ['pip', 'install', 'bad-snake']; runpy.run_module('pip')"`,
    'deny MAL-3',
    {},
  ],
  [
    `python -c "import runpy; runpy.run_path('.venv/bin/pip', run_name='__main__')" install bad-snake`,
    'deny MAL-3',
    {},
  ],
  [`python -c "import pip, sys; sys.argv = ['pip', 'install', 'bad-snake']; pip.main()"`, 'deny MAL-3', {}],
  [`python -c "from pip._internal.cli.main import main; main()" install bad-snake`, 'deny MAL-3', {}],
  ['pip install -r a.txt', 'deny MAL-4', { 'a.txt': 'fine-tool==2.0 \\\n  --hash=sha256:00\n' }],
  ['pip install -r a.txt', 'deny MAL-3', { 'a.txt': Buffer.from('\uFEFFbad-snake\r\n', 'utf16le') }],
  [
    'pip install -r a.txt',
    'clear',
    { 'a.txt': '# bad-snake\nfine-tool\n-c c.txt', 'c.txt': 'fine-tool==2.1\nbad-snake==1' },
  ],
  ['pip install -r a.txt', 'ask unchecked', { 'a.txt': '-r https://example.com/r.txt' }],
  ['pip install -e .', 'ask MAL-4', { ...TOOL, 'uv.lock': tomlLock('fine-tool', '2.1') }],
  ['pip install .', 'deny MAL-3', { 'setup.py': 'setup(install_requires=["a[b]", "bad-snake"])' }],
  [
    'poetry install',
    'deny MAL-4',
    { 'pyproject.toml': '[tool.poetry.group.dev.dependencies]\nfine-tool = { version = "2.0" }' },
  ],
  [
    'uv sync',
    'deny MAL-3',
    {
      'pyproject.toml': '[tool.uv.workspace]\nmembers = ["p/*"]',
      'p/a/pyproject.toml': '[dependency-groups]\ndev = ["bad-snake"]',
    },
  ],
  [
    'cargo fetch',
    'deny MAL-5',
    {
      'Cargo.toml': '[workspace]\nmembers = ["a"]',
      'a/Cargo.toml': '[target.x.dependencies]\ny = { package = "bad-crate" }',
    },
  ],
  ['cargo test', 'clear', { 'Cargo.toml': '[dependencies]\nbad_crate = { path = "x" }' }],
  ['bundle', 'deny MAL-7', { Gemfile: 'group :test do\n  gem "bad-gem", require: false\nend' }],
  ['go mod download', 'deny MAL-10', { 'go.mod': GO_MOD }],
  ['go build ./...', 'deny MAL-10', { 'go.work': 'use ./a', 'a/go.mod': GO_MOD }],
  ['go mod download', 'clear', { 'go.mod': `${GO_MOD}replace example.com/fine => example.com/fine v1.2.4` }],
  ['go mod download', 'deny MAL-9', { 'go.mod': 'module x', 'go.sum': 'example.com/Evil/mod v1.0.0 h1:x=' }],
  ['go mod download', 'clear', { 'go.mod': 'module x', 'go.sum': 'example.com/Evil/mod v1.0.0/go.mod h1:x=' }],
])('%s: %s in project %#', (command, expected, files) => {
  expect(outcomeOf(project(files).check(command)[0])).toBe(expected);
});

test('a project that holds a bad package can be looked at and cleaned', () => {
  const home = project({
    'package.json': EVIL,
    'pyproject.toml': '[project]\ndependencies = ["bad-snake"]',
    'Cargo.toml': '[dependencies]\nbad_crate = "1"',
    Gemfile: "gem 'bad-gem'",
    'go.mod': GO_MOD,
  });
  const commands = [
    ...[
      'npm rm evil',
      'pnpm remove evil',
      'yarn remove evil',
      'bun remove evil',
      'npm ls',
      'npm audit',
      'pnpm why evil',
    ],
    ...[
      'uv remove bad-snake',
      'uv tree',
      'poetry remove bad-snake',
      'poetry show',
      'cargo remove bad_crate',
      'cargo tree',
    ],
    ...[
      'cargo fmt',
      'cargo clean',
      'bundle remove bad-gem',
      'bundle list',
      'go get example.com/fine@none',
      'go mod graph',
    ],
    ...['go mod why example.com/fine', 'go mod edit -droprequire example.com/fine', 'go list -m all', 'go fmt ./...'],
  ];
  const outcomes = home.check(...commands).map(outcomeOf);
  expect(commands.filter((_, index) => outcomes[index] !== 'clear')).toEqual([]);
});

test('the built gate loads the parsers and version libraries that a look-up needs', () => {
  const home = project({ ...TOOL, 'pnpm-workspace.yaml': 'catalog:\n  "@good/lib": ">=1.2.0 <1.2.2"' });
  expect(home.run(['check', 'pnpm install']).stdout).toContain('MAL-2');
  expect(home.run(['check', 'uv sync']).stdout).toContain('MAL-4');
});

test.each([
  ['pnpm-workspace.yaml', 'pnpm', '"'.repeat(2 ** 21)],
  ['pnpm-lock.yaml', 'pnpm', 'a\n'.repeat(100_001)],
  ['yarn.lock', 'yarn', '"\n'.repeat(100_001)],
])('%s past a limit is asked about, naming the limit', (name, program, text) => {
  expect(project({ 'package.json': {}, [name]: text }).check(`${program} install`)).toMatchObject([
    { decision: 'ask', reason: expect.stringMatching(`${name} .* limit of`) },
  ]);
});

test('no grant clears a hit, and an ask says how to pin', () => {
  const home = project();
  home.write('.config/gatehouse/policy.jsonc', { allow: ['Bash', { program: 'npm' }] });
  expect(home.check('npm i evil', 'npm i @good/lib', 'npm i left-pad')).toMatchObject([
    { decision: 'deny', layer: 'floor', rule: 'floor.known-bad', retry: 'never' },
    {
      decision: 'ask',
      rule: 'person.known-bad-version',
      next: expect.stringContaining('>=1.2.0 <1.2.2, as in @good/lib@VERSION'),
    },
    { decision: 'allow' },
  ]);
});

test('with no list, the test record holds and no lockfile is read', () => {
  const home = listHome({ 'project/package.json': {}, 'project/package-lock.json': 'not JSON' });
  const [canary, restore] = home.check(`npm install ${TEST_RECORD.name}`, 'npm ci');
  expect(canary).toMatchObject({ rule: 'floor.known-bad', reason: expect.stringContaining(TEST_RECORD.id) });
  expect(restore.decision).toBe('allow');
});

test('a damaged list stops installs, by name, and no other work', () => {
  const home = project();
  writeFileSync(home.list, 'rubbish');
  const refused = { decision: 'deny', rule: 'floor.known-bad-list', reason: expect.stringContaining(home.list) };
  expect(home.check('npm i left-pad', 'npm ci', 'pwd')).toMatchObject([refused, refused, { decision: 'allow' }]);
});
