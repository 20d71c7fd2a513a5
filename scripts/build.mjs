// Builds dist/: the program in parts, the console's page, and the files that are shipped as they are.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build as buildPage } from 'esbuild';
import { build } from 'rolldown';
import { buildCatalogue } from './catalogue/build.mjs';
import { noticesOf } from './notices.mjs';
import { lazyImports, partOf } from './parts.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const ENTRIES = {
  cli: 'src/app/cli/program.ts',
  hook: 'src/app/cli/hook.ts',
  daemon: 'src/adapters/daemon/main.ts',
  worker: 'src/adapters/daemon/worker.ts',
  library: 'src/adapters/library/index.ts',
  console: 'src/app/console/server.ts',
  mcp: 'src/adapters/mcp/serve.ts',
};
const COPIES = {
  'claude-plugin.sh': 'src/adapters/hosts/claude/plugin.sh',
  'client.sh': 'src/adapters/daemon/client.sh',
  'library.d.cts': 'src/adapters/library/api.d.ts',
  'opencode-plugin.mjs': 'src/adapters/hosts/opencode/plugin.mjs',
};

const INPUT = {
  cwd: root,
  platform: 'node',
  // The UMD build of jsonc-parser hides its imports from a bundler.
  resolve: { mainFields: ['module', 'main'] },
  transform: { target: 'node20', define: { GATEHOUSE_VERSION: JSON.stringify(version) } },
};
const OUTPUT = {
  dir: dist,
  format: 'cjs',
  strict: true,
  entryFileNames: '[name].cjs',
  // A process that outlives an update then fails to find a part, rather than loading one of another version.
  chunkFileNames: '[name]-[hash].cjs',
  // A hook reads all of each part, and ASCII quickest. Top-level names are kept, for stack traces and profiles.
  minify: { mangle: { toplevel: false }, codegen: { asciiOnly: true } },
  minifyInternalExports: false,
  comments: false,
};

rmSync(dist, { recursive: true, force: true });
const catalogue = await buildCatalogue();
const program = await build({
  ...INPUT,
  input: ENTRIES,
  // The sandbox's runtime stays a package, as it has programs of its own.
  external: ['@anthropic-ai/sandbox-runtime'],
  preserveEntrySignatures: 'allow-extension',
  plugins: [catalogue.plugin, lazyImports],
  output: {
    ...OUTPUT,
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: partOf, debugName: 'parts' }] },
  },
});
// The executable shares no part, since it is what loads them. A real import() would start Node's slower module loader.
await build({
  ...INPUT,
  input: { gatehouse: 'src/app/cli/bin.ts' },
  external: ['./program.ts'],
  plugins: [lazyImports],
  output: { ...OUTPUT, dynamicImportInCjs: false, paths: { [join(root, ENTRIES.cli)]: './cli.cjs' } },
});
// As one block, an executable that is cut off is a syntax error, and not a shorter program that succeeds.
const executable = join(dist, 'gatehouse.cjs');
writeFileSync(executable, readFileSync(executable, 'utf8').replace(/\n(.*)/s, '\n{(()=>{$1})()}\n'));
for (const [name, source] of Object.entries(COPIES)) copyFileSync(join(root, source), join(dist, name));

const pageFolder = join(root, 'src/app/console/page');
const page = await buildPage({
  absWorkingDir: pageFolder,
  metafile: true,
  entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'],
  outdir: join(dist, 'page'),
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  target: 'es2023',
  logLevel: 'warning',
});

const bundled = [
  ...program.output.flatMap(({ moduleIds }) => moduleIds),
  ...Object.keys(page.metafile.inputs).map((input) => resolve(pageFolder, input)),
];
writeFileSync(join(dist, 'NOTICES.txt'), noticesOf(bundled));
