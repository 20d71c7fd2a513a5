import type { Program } from '../program.ts';
import { tool } from './tool.ts';

/** The build tools of further languages, and of mobile apps and documents. */
export const LANGUAGES: readonly Program[] = [
  tool(
    'stack cabal',
    {
      commands: {
        develop: ['build|test|bench|haddock|clean|check|freeze|sdist|v2-build|v2-test'],
        configure: ['install|setup|update|upgrade', '** --copy-bins'],
        publish: ['upload'],
      },
      operands: ['text'],
      flags: {
        shell: '--exec',
        unknown: '--ghc-options --with-compiler -w --with-ghc --test-wrapper --docker',
        text: '--test-arguments --ta --test-options',
      },
      outputs: '--builddir --work-dir -o --output-directory',
      restores: true,
    },
    {
      allow: ['stack build --fast', 'cabal test all'],
      pass: ['stack exec a', 'stack build --copy-bins'],
      ask: ['cabal upload a'],
      deny: ["stack build --exec 'rm -rf ~'"],
    },
  ),
  tool(
    'dune',
    {
      commands: { develop: ['build|test|runtest|fmt|clean|promote|describe'], configure: ['install|uninstall'] },
      flags: { folder: '--root', delete: '--build-dir' },
      tasks: true,
    },
    { allow: ['dune build @fmt', 'dune runtest'], pass: ['dune exec a', 'dune build @deploy'] },
  ),
  tool(
    'mix',
    {
      loadsApplication: true,
      commands: {
        restore: ['deps.get|deps.update'],
        develop: [
          '$',
          'test|test.*|compile|format|credo|dialyzer|docs|clean|deps|deps.*|help|xref|coveralls*|phx.server|phx.routes|phx.gen.*|phx.digest|ecto.gen.*|ecto.migrations|assets.*|hex.outdated|hex.info|hex.build|sobelow',
        ],
        change: ['ecto.create|ecto.migrate|ecto.setup'],
        configure: ['local.*|archive.*|escript.install'],
        destroy: ['ecto.rollback'],
        publish: ['** hex.publish*|hex.retire'],
        drop: ['** ecto.reset|ecto.drop|ecto.reset,|ecto.drop,', 'ecto.rollback --all'],
      },
    },
    {
      allow: ['mix deps.get', 'mix test --only x'],
      pass: ["mix run -e 'x'", 'mix ecto.migrate'],
      ask: ['mix ecto.reset', 'mix do ecto.drop, ecto.create', 'mix hex.publish'],
    },
  ),
  tool(
    'rebar3 gleam',
    {
      commands: {
        develop: ['compile|build|check|test|eunit|ct|dialyzer|xref|cover|fmt|format|clean', 'docs build'],
        restore: ['get-deps', 'deps download'],
        unknown: ['** *,*'],
        publish: ['** publish'],
      },
      tasks: true,
    },
    { allow: ['rebar3 eunit', 'gleam test'], pass: ['rebar3 shell'], ask: ['rebar3 hex publish'] },
  ),
  tool(
    'crystal elm nimble',
    {
      commands: { develop: ['build|spec|make|test|check', 'tool format'], publish: ['publish'] },
      flags: { unknown: '--link-flags --compiler' },
      outputs: '-o --output',
      fixes: 'tool',
    },
    { allow: ['crystal spec', 'elm make src/Main.elm', 'nimble test'], ask: ['elm publish'] },
  ),
  tool(
    'forge hardhat',
    {
      commands: {
        develop: ['build|compile|test|fmt|coverage|snapshot|clean'],
        unknown: ['** * --network|--ffi'],
        deploy: ['script|create --broadcast', 'ignition deploy'],
      },
      flags: { folder: '--root', text: '--match-test --match-contract --mt --mc --grep', code: '--config' },
      outputs: '-o --out',
      fixes: 'fmt',
    },
    {
      allow: ['forge test -vvv', 'hardhat compile'],
      pass: ['hardhat test --network mainnet'],
      ask: ['forge script A --broadcast'],
    },
  ),
  tool(
    'srb steep sqlc templ xcodegen wasm-pack',
    {
      commands: { develop: ['tc|check|generate|compile|diff|fmt|build|test'], publish: ['publish|push'] },
      flags: { code: '-f --file -s --spec --steepfile' },
      outputs: '-d --out-dir --project',
      fixes: 'fmt -a --autocorrect',
    },
    { allow: ['srb tc', 'sqlc generate', 'wasm-pack build --target web'], ask: ['wasm-pack publish'] },
  ),
  tool(
    'rspec cucumber phpunit pest paratest behat',
    {
      flags: {
        text: '-e --example -t --tag --filter -f --format',
        code: '-r --require --bootstrap -c --configuration',
      },
      outputs: '-o --out --log-junit --coverage-html --coverage-clover',
      tests: 'other',
      loadsApplication: true,
    },
    { allow: ['rspec spec/a_spec.rb:12', 'vendor/bin/phpunit --filter X'], pass: ['rspec -r /tmp/x.rb'] },
  ),
  tool(
    'bats shellspec busted prove',
    {
      flags: { unknown: '--exec -e --lua --helper -M -s --shell --docker --env-from', text: '-f --filter' },
      outputs: '-o --output',
      tests: 'other',
    },
    { allow: ['bats test', 'prove -l t'], pass: ['prove --exec a t', "echo 'a' > a.bats; bats a.bats"] },
  ),
  tool(
    'mdbook zola',
    {
      commands: { develop: ['build|test|check|serve'] },
      outputs: '-d --dest-dir --output-dir -o',
      clears: '-d --dest-dir --output-dir -o',
      hosts: '-n --hostname -i --interface',
      flags: { folder: '-r --root' },
    },
    { allow: ['mdbook build'], ask: ['zola build -o src'] },
  ),
  tool(
    'typst',
    {
      commands: { develop: ['compile|c|watch|w'] },
      operands: ['read', 'write'],
      flags: { unknown: '--root --open', text: '-f --format --input --font-path --ppi --pages' },
    },
    { allow: ['typst compile a.typ'], ask: ['typst compile a.typ ~/a.pdf'] },
  ),
  {
    names: ['pkg-config', 'pkgconf'],
    otherwise: 'inert',
    flags: {
      switch: '--cflags --libs --static --modversion --exists --list-all --print-errors',
      text: '--variable --atleast-version',
    },
    examples: { allow: ['pkg-config --cflags --libs glib-2.0'] },
  },
  {
    names: ['adb'],
    commands: {
      read: ['devices|version|get-state $', 'logcat -d'],
      change: ['install|push|reboot'],
      destroy: ['uninstall', 'shell pm clear|uninstall'],
    },
    flags: { switch: '-l -d', text: '-s -t -v -b' },
    examples: {
      allow: ['adb devices -l', 'adb logcat -d'],
      pass: ['adb shell ls', 'adb logcat -d -c'],
      ask: ['adb shell pm clear com.a'],
    },
  },
  {
    names: ['xcrun'],
    commands: {
      read: ['simctl list', '--show-sdk-path|--show-sdk-version $'],
      destroy: ['simctl erase|delete|uninstall'],
    },
    flags: { switch: '--show-sdk-path --show-sdk-version -j --json', text: '--sdk' },
    examples: {
      allow: ['xcrun simctl list devices', 'xcrun --show-sdk-path'],
      pass: ['xcrun swift a'],
      ask: ['xcrun simctl erase all'],
    },
  },
];
