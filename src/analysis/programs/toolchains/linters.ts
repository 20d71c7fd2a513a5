import type { Program } from '../program.ts';
import { tool } from './tool.ts';

/** Linters and formatters that belong to no one tool chain. They quote the lines that they find fault with. */
export const LINTERS: readonly Program[] = [
  tool(
    'shellcheck yamllint editorconfig-checker cloc tokei scc',
    {
      otherwise: 'inert',
      operands: ['read'],
      outputs: '--output --out --report-file',
      flags: { unknown: '--extract-with --vcs' },
    },
    { allow: ['shellcheck -x scripts/*.sh'], deny: ['shellcheck .env'] },
  ),
  tool(
    'actionlint',
    { operands: ['read'], flags: { shell: '-shellcheck -pyflakes', text: '-ignore -format' }, wordFlags: true },
    { allow: ['actionlint -color'], deny: ["actionlint -shellcheck 'rm -rf ~'"] },
  ),
  tool(
    'vale',
    { commands: { unknown: ['sync'] }, otherwise: 'develop', operands: ['read'] },
    { allow: ['vale docs'], pass: ['vale sync'] },
  ),
  tool(
    'shfmt codespell typos',
    { otherwise: 'inert', operands: ['read'], fixes: '-w --write --write-changes' },
    { allow: ['shfmt -i 2 -w .'], ask: ['shfmt -w ~/.bashrc'] },
  ),
  tool(
    'clang-format clang-tidy cppcheck swiftlint ktlint',
    {
      operands: ['read'],
      fixes: '-i -fix -F -format',
      flags: { unknown: '-load -addon' },
      outputs: '-output -output-file -export-fixes',
      wordFlags: true,
    },
    { allow: ['clang-format -i src/a.c', 'swiftlint --fix'], ask: ['clang-format -i /usr/include/a.h'] },
  ),
  tool(
    'rubocop standardrb erb_lint erblint haml-lint reek brakeman phpstan psalm phpcs phpcbf php-cs-fixer pint',
    {
      operands: ['read'],
      fixes: '-a -A --autocorrect --fix fix',
      flags: { code: '-r --require -c --config' },
      outputs: '-o --out --output --report-file',
    },
    { allow: ['rubocop -A app', 'phpstan analyse src'], ask: ['rubocop -a /etc/x.rb'] },
  ),
  tool(
    'hlint luacheck',
    {
      operands: ['read'],
      fixes: '--refactor',
      flags: { unknown: '--with-refactor --formatter' },
      outputs: '--report --cache',
    },
    { allow: ['hlint src', 'luacheck .'] },
  ),
  tool(
    'taplo sqlfluff',
    {
      commands: { develop: ['lint|check|fmt|format|fix|parse'] },
      operands: ['read'],
      fixes: 'fmt format fix',
      outputs: '--write-output',
      flags: { text: '-d --dialect -r --rules', unknown: '--library-path' },
    },
    { allow: ['taplo fmt', 'sqlfluff lint models'], ask: ['taplo fmt ~/a.toml'] },
  ),
  tool(
    'stylua swiftformat scalafmt nixfmt alejandra ormolu fourmolu elm-format',
    { operands: ['read'], fixes: '*' },
    { allow: ['stylua --check .'] },
  ),
  tool(
    'buf',
    {
      commands: { develop: ['lint|format|build|generate|breaking'], publish: ['push'] },
      fixes: '-w --write',
      outputs: '-o --output',
      flags: { unknown: '--template' },
    },
    { allow: ['buf lint'], ask: ['buf push'] },
  ),
  tool(
    'hugo jekyll',
    {
      commands: { develop: ['$', 'build|server|serve|version|new'], deploy: ['deploy'] },
      flags: { delete: '-d --destination' },
      hosts: '--bind --host -H',
    },
    { allow: ['hugo --minify'], ask: ['hugo deploy', 'jekyll serve -H 0.0.0.0'] },
  ),
];
