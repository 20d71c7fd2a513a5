// Builds dist/: the programs, the console's page, and the files that are shipped as they are.
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build as buildPage } from 'esbuild';
import { build } from 'rolldown';
import { buildCatalogue } from './catalogue/build.mjs';
import { noticesOf } from './notices.mjs';
import { splitAtDeferredImports } from './parts.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The long-lived programs. Each reads all that a verdict needs as it starts, and `import defer` only puts off running it. */
const ENTRIES = {
  daemon: 'src/adapters/daemon/main.ts',
  worker: 'src/adapters/daemon/worker.ts',
  library: 'src/adapters/library/index.ts',
  console: 'src/app/console/server.ts',
  mcp: 'src/adapters/mcp/serve.ts',
  sandbox: 'src/adapters/sandbox/run.ts',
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
  // The sandbox's runtime stays a package, as it has programs of its own.
  external: ['@anthropic-ai/sandbox-runtime'],
  transform: { target: 'node20', define: { GATEHOUSE_VERSION: JSON.stringify(version) } },
  experimental: { importDefer: true },
  // Otherwise V8 compiles every deferred module at once.
  optimization: { pifeForModuleWrappers: false },
  preserveEntrySignatures: 'allow-extension',
};
const OUTPUT = {
  dir: dist,
  format: 'cjs',
  strict: true,
  entryFileNames: '[name].cjs',
  // A process that outlives an update then fails to find a file, rather than loading one of another version.
  chunkFileNames: '[name]-[hash].cjs',
  // Node reads ASCII quickest. Top-level names are kept, for stack traces and profiles.
  minify: { mangle: { toplevel: false }, codegen: { asciiOnly: true } },
  comments: false,
};

rmSync(dist, { recursive: true, force: true });
const catalogue = await buildCatalogue();
const whole = await build({ ...INPUT, input: ENTRIES, output: OUTPUT });
const hook = await buildInParts('hook', 'src/adapters/hook/main.ts');
const cli = await buildInParts('cli', 'src/app/cli/program.ts');
await build({
  ...INPUT,
  input: { gatehouse: 'src/app/bin.ts' },
  transform: {
    target: 'node20',
    define: { HOOK_FOLDER: JSON.stringify(hook.folder), CLI_FOLDER: JSON.stringify(cli.folder) },
  },
  // As one block, an executable that is cut off is a syntax error, and not a shorter program that succeeds.
  output: { ...OUTPUT, postBanner: '{(()=>{', postFooter: '})()}' },
});
for (const [name, source] of Object.entries(COPIES)) copyFileSync(join(root, source), join(dist, name));

const pageFolder = join(root, 'src/app/console/page');
const page = await buildPage({
  absWorkingDir: pageFolder,
  metafile: true,
  entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'keeper.ts', 'style.css'],
  outdir: join(dist, 'page'),
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  target: 'es2023',
  logLevel: 'warning',
});

const bundled = [
  ...[whole, hook, cli].flatMap(({ output }) => output).flatMap(({ moduleIds }) => moduleIds),
  ...Object.keys(page.metafile.inputs).map((input) => resolve(pageFolder, input)),
];
writeFileSync(join(dist, 'NOTICES.txt'), noticesOf(bundled));

/** Builds a short-lived program into a folder of parts, for `src/adapters/hook/loader.ts` to load. */
async function buildInParts(name, entry) {
  const wholeFiles = new Map(Object.entries(ENTRIES).map(([file, source]) => [join(root, source), `../${file}.cjs`]));
  const { plugin, groups } = splitAtDeferredImports(join(root, entry), wholeFiles);
  const { output } = await build({
    ...INPUT,
    input: { main: entry },
    plugins: [catalogue.plugin, plugin],
    output: {
      ...OUTPUT,
      dir: join(dist, name),
      entryFileNames: '[name].js',
      chunkFileNames: 'shared.[name].js',
      codeSplitting: { groups },
      minify: { codegen: { asciiOnly: true } },
      minifyInternalExports: true,
      dynamicImportInCjs: false,
      // The loader calls each part as a function, so one that is empty or cut off fails to load.
      postBanner: '(function (module, exports, require, __dirname) {',
      postFooter: '})',
    },
  });
  // Named for its content, for the same reason as the chunks in `OUTPUT`.
  const hash = createHash('sha256').update(output.map(({ code }) => code).join(''));
  const folder = `${name}-${hash.digest('hex').slice(0, 8)}`;
  renameSync(join(dist, name), join(dist, folder));
  return { folder, output };
}
