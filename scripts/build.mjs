// Bundles the executable. A hook runs on every tool call and pays for each byte that it loads, so the command line
// and the large parsers are files of their own, loaded on first use.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { noticesOf } from './notices.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** What the source imports on first use, the folder of `src/` from which it does, and the bundle that each becomes. */
const PARTS = {
  './program.ts': { folder: 'cli', out: 'cli' },
  './backends/connect.ts': { folder: 'classifier', out: 'backends' },
  '../../console/server.ts': { folder: 'cli/commands', out: 'console' },
  './save.ts': { folder: 'recovery/undo', out: 'undo' },
  '../../mcp/serve.ts': { folder: 'cli/commands', out: 'mcp' },
};
const LAZY_PACKAGES = {
  acorn: 'javascript',
  sucrase: 'typescript',
  '@lezer/python': 'python',
  semver: 'semver',
  '@renovatebot/pep440': 'pep440',
  'smol-toml': 'toml',
  yaml: 'yaml',
  'csv-parse/sync': 'csv',
  'proper-lockfile': 'lock',
  undici: 'http',
};

/** Folders of tables that few calls need. Their modules are run when something outside first uses them. */
const LAZY_FOLDER = /^src\/analysis\/(?:programs\/\w+|artifacts|cmd|code|powershell|tasks)\//;
const LAZY_IMPORT = /^(?:node:(?:child_process|net|readline|fs\/promises|timers\/promises)|jsonc-parser)$/;

const splitParts = {
  name: 'split-parts',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/runtime\.ts$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: './sandbox.cjs', external: true } : undefined,
    );
    bundler.onResolve({ filter: /\.ts$/ }, ({ kind, path }) =>
      kind === 'dynamic-import' && path in PARTS ? { path: `./${PARTS[path].out}.cjs`, external: true } : undefined,
    );
  },
};

/** Stands in for a package with getters, so that the source can import it plainly and analysis can stay synchronous. */
const lazyPackages = {
  name: 'lazy-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ kind, path }) =>
      kind !== 'entry-point' && path in LAZY_PACKAGES ? { path, namespace: 'lazy' } : undefined,
    );
    bundler.onResolve({ filter: /\.cjs$/, namespace: 'lazy' }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, async ({ path }) => {
      const getter = (name) => `get ${name}() { return require('./${LAZY_PACKAGES[path]}.cjs').${name}; }`;
      return { contents: `module.exports = { ${(await namesIn(path)).map(getter)} };` };
    });
  },
};

/** Stands in likewise for other costly imports and for modules of a lazy folder, which stay in the bundle. */
const lazyModules = {
  name: 'lazy-modules',
  setup(bundler) {
    const folderOf = (file) => relative(root, file).replaceAll(sep, '/').match(LAZY_FOLDER)?.[0];
    bundler.onResolve({ filter: LAZY_IMPORT, namespace: 'file' }, ({ path }) => ({ path, namespace: 'deferred' }));
    bundler.onResolve({ filter: /^\..*\.ts$/, namespace: 'file' }, ({ kind, path, resolveDir, importer }) => {
      const file = join(resolveDir, path);
      const enters = kind === 'import-statement' && folderOf(file) && folderOf(file) !== folderOf(importer);
      return enters ? { path: relative(root, file), namespace: 'deferred' } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'deferred' }, async ({ path }) => {
      const source = JSON.stringify(LAZY_IMPORT.test(path) ? path : `./${path}`);
      const getter = (name) => `get ${name}() { return (loaded ??= require(${source})).${name}; }`;
      return { contents: `let loaded; module.exports = { ${(await exportsOf(path)).map(getter)} };`, resolveDir: root };
    });
  },
};

/** Newer Nodes list `module.exports` itself among the names of a CommonJS package. */
async function namesIn(name) {
  return Object.keys(await import(name)).filter((key) => key !== 'module.exports');
}

async function exportsOf(path) {
  if (LAZY_IMPORT.test(path)) return (await namesIn(path)).filter((name) => name !== 'default');
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [path],
    format: 'esm',
    metafile: true,
    write: false,
  });
  return Object.values(metafile.outputs)[0].exports;
}

const COMMON = {
  absWorkingDir: root,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  // The UMD build of jsonc-parser hides its imports from a bundler.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
};

rmSync(join(root, 'dist'), { recursive: true, force: true });
const program = await build({
  ...COMMON,
  metafile: true,
  entryPoints: [
    { in: './src/cli/bin.ts', out: 'gatehouse' },
    { in: './src/cli/hook.ts', out: 'hook' },
    { in: './src/daemon/main.ts', out: 'daemon' },
    { in: './src/daemon/worker.ts', out: 'worker' },
    { in: './src/library/index.ts', out: 'library' },
    ...Object.entries(PARTS).map(([source, { folder, out }]) => ({ in: `./src/${folder}/${source}`, out })),
    ...Object.entries(LAZY_PACKAGES).map(([name, out]) => ({ in: name, out })),
  ],
  // A real import() would start Node's slower ES module loader.
  supported: { 'dynamic-import': false },
  // A hook reads its whole bundle. Names are kept, for stack traces and profiles.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 120,
  define: { GATEHOUSE_VERSION: JSON.stringify(version) },
  plugins: [splitParts, lazyPackages, lazyModules],
});
// The sandbox's runtime stays a package, as it has programs of its own, and it needs a real import().
await build({ ...COMMON, entryPoints: [{ in: './src/sandbox/runtime.ts', out: 'sandbox' }], packages: 'external' });
copyFileSync(join(root, 'src/daemon/client.sh'), join(root, 'dist/client.sh'));
copyFileSync(join(root, 'src/library/api.d.ts'), join(root, 'dist/library.d.cts'));
const pageFolder = join(root, 'src/console/page');
const page = await build({
  absWorkingDir: pageFolder,
  metafile: true,
  entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'],
  outdir: join(root, 'dist/page'),
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  target: 'es2023',
  logLevel: 'warning',
});
copyFileSync(join(root, 'src/hosts/claude/plugin.sh'), join(root, 'dist/claude-plugin.sh'));
copyFileSync(join(root, 'src/hosts/opencode/plugin.mjs'), join(root, 'dist/opencode-plugin.mjs'));
writeFileSync(
  join(root, 'dist/NOTICES.txt'),
  noticesOf([
    { ...program, from: root },
    { ...page, from: pageFolder },
  ]),
);
