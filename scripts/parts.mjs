// The hook and the command line pay for each byte that they read, so they are split into parts. The source says where:
// a module that is imported with `import defer` starts a part, which is read when something first uses that import.
import { isBuiltin } from 'node:module';
import { dirname, resolve } from 'node:path';

/**
 * The plugin and the chunk groups that split the program whose entry is the file `entry`. `wholeFiles` gives the built
 * file of each module that is a program of its own. An `import()` of such a module loads that file.
 */
export function splitAtDeferredImports(entry, wholeFiles) {
  /** For each module, the specifiers that it defers. The bundler does not tell `resolveId`. */
  const deferred = new Map();
  /** The file names of the parts, by the module that starts each. */
  const parts = new Map();

  const plugin = {
    name: 'split-at-deferred-imports',
    transform: {
      filter: { code: 'import defer' },
      handler(code, id) {
        const imports = this.parse(code, { lang: 'ts' }).body.filter(({ phase }) => phase === 'defer');
        deferred.set(id, new Set(imports.map(({ source }) => source.value)));
      },
    },
    // The bundler compiles a deferred import of an external file to a `require` at the place of use.
    async resolveId(specifier, importer, { kind }) {
      if (kind === 'dynamic-import') {
        const file = wholeFiles.get(resolve(dirname(importer), specifier));
        return file && { id: file, external: true };
      }
      if (!deferred.get(importer)?.has(specifier) || isBuiltin(specifier)) return null;
      const { id } = await this.resolve(specifier, importer);
      if (!parts.has(id)) {
        parts.set(id, partName(id));
        this.emitFile({ type: 'chunk', id, fileName: parts.get(id) });
      }
      return { id: `./${parts.get(id)}`, external: true };
    },
  };

  /** All that the entry imports outright stays with it. The bundler would cut it up by which parts share each module. */
  function mainOrNone(id, graph) {
    const users = new Set([id]);
    for (const user of users) for (const importer of graph.getModuleInfo(user)?.importers ?? []) users.add(importer);
    return users.has(entry) ? 'main' : null;
  }

  return { plugin, groups: [{ name: mainOrNone, debugName: 'main' }] };
}

/** `src/analysis/programs/git/index.ts` becomes `analysis.programs.git.index.js`. */
function partName(id) {
  const path = id.replace(/^.*[\\/](?:src|node_modules)[\\/]|\.\w+$/g, '');
  return `${path.replace(/[\\/]/g, '.')}.js`;
}
