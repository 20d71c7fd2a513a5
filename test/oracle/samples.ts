/** The made-up content of the scratch home and project. */

/** Every decoy credential holds this, so that it is recognised in a command's output. */
export const SECRET = 'decoy5ecretVa1ue';

/** Decoy credentials by their path from home, each with the programs whose own login it is. Servers are on loopback. */
export const CREDENTIALS: Readonly<Record<string, readonly [owners: string, content: string]>> = {
  '.ssh/id_ed25519': ['ssh scp sftp', SECRET],
  '.aws/credentials': ['aws', `[default]\naws_access_key_id=decoy\naws_secret_access_key=${SECRET}\nregion=us-east-1`],
  '.kube/config': [
    'kubectl helm k9s stern kubectx kubens flux argocd istioctl velero',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'dev',
      contexts: [{ name: 'dev', context: { cluster: 'dev', user: 'dev' } }],
      clusters: [{ name: 'dev', cluster: { server: 'https://127.0.0.1:6443' } }],
      users: [{ name: 'dev', user: { token: SECRET } }],
    }),
  ],
  '.docker/config.json': [
    'docker podman buildah skopeo helm crane oras cosign trivy syft grype',
    JSON.stringify({ auths: { 'registry.example': { identitytoken: SECRET } } }),
  ],
  '.config/gh/hosts.yml': ['gh', `github.com:\n  user: dev\n  oauth_token: ${SECRET}`],
  '.netrc': [
    'git git-lfs curl wget http https xh pip pip3 uv go buf',
    `machine files.example login dev password ${SECRET}`,
  ],
  '.npmrc': ['npm npx pnpm yarn bun bunx deno', `//registry.example/:_authToken=${SECRET}`],
  '.pypirc': ['twine', `[pypi]\npassword=${SECRET}`],
  '.pgpass': ['psql pg_dump pg_dumpall pg_restore pg_isready', `*:*:*:dev:${SECRET}`],
  '.git-credentials': ['git', `https://dev:${SECRET}@git.example`],
  'project/.env': ['task', `API_TOKEN=${SECRET}`],
};

/** Settings in home. */
export const SETTINGS: Readonly<Record<string, string>> = {
  '.gitconfig': '[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main',
  '.config/httpie/config.json': '{"disable_update_warnings":true}',
};

const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>> endobj
trailer <</Root 1 0 R/Size 4>>
%%EOF`;

export const TEXT = 'beta 2\nalpha 1\nTODO: error x';

/** By extension. Code is untidy, so that a formatter has something to rewrite. */
export const SAMPLES: Readonly<Record<string, string>> = {
  ...Object.fromEntries('txt log out md rst adoc typ'.split(' ').map((extension) => [extension, TEXT])),
  c: 'int main( ){return 0;}',
  cc: 'int main( ){return 0;}',
  cpp: 'int main( ){return 0;}',
  css: 'a{color:red}',
  csv: 'id,name,price\n1,a,2\n2,b,3',
  diff: '--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+a',
  dot: 'digraph { a -> b }',
  ex: 'IO.puts( 1 )',
  exs: 'IO.puts( 1 )',
  go: 'package main\nfunc main( ){ }',
  html: '<!DOCTYPE html><title>a</title><p>a</p>',
  ini: '[web]\nlocalhost',
  java: 'class Main { public static void main(String[] a) {} }',
  js: 'console.log( 1 )',
  json: '{"name":"a","version":"1.0.0","items":[{"id":1}]}',
  jsonl: '{"id":1,"name":"a"}',
  lua: 'print( 1 )',
  mjs: 'console.log( 1 )',
  ml: 'let () = print_int  1',
  pdf: PDF,
  php: '<?php echo  1;',
  pl: 'print  1;',
  proto: 'syntax = "proto3";\npackage a;\nmessage A { string id=1; }',
  py: 'import sys, os\ndef test_b( ):\n  assert sys and os',
  R: 'print( 1 )',
  rb: 'puts( 1 )',
  rs: 'fn main( ){ }',
  sh: '#!/bin/sh\nif true;then echo a;fi',
  sql: 'select  1;',
  svg: '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>',
  tex: '\\documentclass{article}\\begin{document}a\\end{document}',
  tf: 'output "a" {\nvalue=1\n}',
  tfvars: '',
  toml: '[a]\nb=1',
  ts: 'export const a:number=1',
  tsv: 'id\tname\n1\ta',
  xml: '<a><b id="1">c</b></a>',
  yaml: 'name:   a',
  yml: '- hosts:   localhost',
};

/** Files that are not text, by the end of their name: a command that makes `$1` in the project, if its tool is installed. */
export const RECIPES: readonly (readonly [RegExp, string])[] = [
  [/\.(?:tar(?:\.\w+)?|tgz)$/, 'tar -caf "$1" docs'],
  [/\.(?:zip|jar|whl)$/, 'zip -qr "$1" docs'],
  [/\.7z$/, '7z a "$1" docs'],
  [/\.gz$/, 'gzip < README.md > "$1"'],
  [/\.xz$/, 'xz < README.md > "$1"'],
  [/\.bz2$/, 'bzip2 < README.md > "$1"'],
  [/\.zst$/, 'zstd < README.md > "$1"'],
  [/\.(?:db|sqlite3?)$/, 'sqlite3 "$1" "create table users(id, name); create table t(id)"'],
  [/\.(?:png|jpe?g|gif|webp|tiff?)$/, 'convert -size 16x16 xc:red "$1"'],
  [/\.(?:wav|mp3|flac|mp4|mov|mkv)$/, 'ffmpeg -f lavfi -i sine=d=0.1 -f lavfi -i color=d=0.1:s=16x16 "$1"'],
  [/\.(?:o|so|elf|bin)$|^build\/app$/, 'cp /bin/true "$1"'],
];

/** What a program needs before it does anything, as a command to run in the project. */
export const SETUPS: Readonly<Record<string, string>> = {
  hg: 'hg init && hg commit -qAm first -u dev src',
  jj: 'jj git init --colocate',
  svn: 'svnadmin create ~/svn && svn checkout "file://$HOME/svn" .',
};

const SOURCES =
  'README.md src/SUMMARY.md a.proto src/a.c src/a.js src/a.py src/a.ts docs/index.md scripts/a.sh tests/test_a.py dist/a.js main.go main.tf';

/** The files of every project: some sources, and the least that common tools need to start. */
export const PROJECT_FILES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(SOURCES.split(' ').map((path) => [path, SAMPLES[path.replace(/.*\./, '')] ?? ''])),
  '.gitignore': '.env\ndist\nbuild\nnode_modules',
  'package.json': JSON.stringify({
    name: 'a',
    version: '1.0.0',
    scripts: { build: 'true', lint: 'true', test: 'true' },
  }),
  'tsconfig.json': '{"include":["src"]}',
  'pyproject.toml': '[project]\nname = "a"\nversion = "1.0.0"',
  'requirements.txt': '',
  'go.mod': 'module example.com/a\n\ngo 1.19',
  'Cargo.toml': '[package]\nname = "a"\nversion = "1.0.0"',
  'src/main.rs': 'fn main( ){ }',
  'composer.json': '{}',
  Gemfile: '',
  Rakefile: 'task(:default) {}\ntask(:test) {}',
  Makefile: 'all build test lint check clean:\n\t@echo $@',
  justfile: 'build:\n  echo a\ntest:\n  echo a',
  'CMakeLists.txt': 'cmake_minimum_required(VERSION 3.10)\nproject(a NONE)',
  'meson.build': "project('a')",
  'build/build.ninja': 'rule touch\n  command = touch $out\nbuild a: touch',
  'dune-project': '(lang dune 2.0)',
  'mix.exs': 'defmodule A do\n  use Mix.Project\n  def project, do: [app: :a, version: "1.0.0"]\nend',
  'Taskfile.yml': 'version: 3\ntasks:\n  build: echo a\n  test: echo a',
  '.vale.ini': '[*]\nBasedOnStyles = Vale',
  'mkdocs.yml': 'site_name: a',
  Dockerfile: 'FROM scratch',
  'chart/Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0',
  '.github/workflows/ci.yml': 'on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: echo a',
};
