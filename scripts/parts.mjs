// A hook without the daemon pays for each byte that it loads. So what a routine call does not need is in parts of its
// own, each loaded when something first uses it. The source imports them plainly, and analysis can stay synchronous.

/** By the start of a module's path. The first that fits counts, and `$1` stands for what it captures. */
const PARTS = {
  'node_modules/(acorn|csv-parse|jsonc-parser|semver|smol-toml|sucrase|undici|valibot|yaml)/': '$1',
  'node_modules/@(exodus|lezer|renovatebot)/': '$1',
  'src/analysis/(languages/(?:changed|javascript|python|scan|sql)|tasks/make)/': '$1',
  'src/core/policy/(?:match/|compile|document|schema|suggest)|src/analysis/(?:facts/|programs/failed-examples)|src/state/policy-parser':
    'policy',
  'src/analysis/shells/zsh/': 'zsh',
  'src/analysis/programs/(?:files/looking|screen-text|text/(?:filters|grep|lines|program-text|sed))': 'core',
  'src/analysis/programs/(?:files/|text/|facts|find|launchers|parallel|shells|wrappers|xargs)': 'programs-common',
  'src/analysis/(processes|servers)/': 'analysis-$1',
  'src/analysis/programs/(?:http-clients|sockets)': 'programs-network',
  'src/analysis/programs/toolchains/(?:declared|go|installed|packaged|settings|traits|tool\\.)|src/analysis/tasks/(?:tests|unseen)|src/core/policy/risky-words/tasks':
    'programs-tooling',
  'src/analysis/programs/toolchains/(javascript|python)/': 'programs-$1',
  'src/analysis/programs/toolchains/task-runners': 'tasks',
  'src/analysis/(shells/(?:cmd|powershell)|languages|programs/\\w+|tasks|windows)/': '$1',
  'src/analysis/files/(?:inspector|file-kinds|token-text)': 'inspector',
  'src/analysis/(?:files/transfer|engine/network|host-tools/(?:mcp|rare-tools)|programs/version-control)|src/core/policy/risky-words/':
    'analysis-rare',
  'node_modules/unbash/dist/ansi-c|src/(?:gate/classifier/probe|platform/(?:archives|changes|ignore-rules|overlooked)|core/policy/builtin/known-hosts)':
    'analysis-rare',
  'src/analysis/packages/(?!known-bad|leads|agents/(?:commands|places)|other-installers)|src/state/known-bad/(?:reader|filter|format)':
    'artifacts',
  'src/(?:analysis/(?:engine/comments|bare-call)|core/ladder/identity|state/approvals/requests|gate/person/verdicts|gate/recovery/alerts/queue)':
    'stopping',
  'src/gate/classifier/(?:instructions|lineage|opinion|prompt\\.|ruling|scripts)|src/analysis/checks/handed-files':
    'classifier',
  'src/adapters/hosts/(?:claude/(?:maskable|wiring)|rows|translate)': 'hosts-rare',
  'src/state/session/(claims)': '$1',
  'src/gate/masking/(?!output)': 'masking',
  'src/adapters/hosts/(codex|copilot|gemini|opencode)/(?:adapter|lock|tools|transcript|workspace)': 'hosts-$1',
  'src/state/redaction/(?!redact|known-secrets|edits|json|prefilter|find|programs)': 'secrets',
  'src/core/secrets/names': 'secret-names',
  'src/platform/(processes)/': '$1',
  'src/gate/recovery/(?:attribution|own-job)': 'own-jobs',
  'src/state/session/container-proof': 'container-proof',
};
const PATTERNS = Object.entries(PARTS).map(([start, name]) => [new RegExp(`^.*/(?:${start}).*`), name]);
const HOOK = /src[\\/]app[\\/]cli[\\/]hook\.ts$/;

/** The part that a module goes into: its own, `core` for the rest of the hook, or that of its user. The bundler places all others. */
export function partOf(file, graph) {
  if (HOOK.test(file)) return null;
  const users = new Set([file]);
  for (const user of users) {
    if (!namedPart(user)) for (const importer of graph.getModuleInfo(user)?.importers ?? []) users.add(importer);
  }
  return [...users].some((user) => HOOK.test(user)) ? 'core' : ([...users].map(namedPart).find(Boolean) ?? null);
}

function namedPart(file) {
  const path = file.replaceAll('\\', '/');
  const found = PATTERNS.find(([pattern]) => pattern.test(path));
  return found && path.replace(...found).replaceAll('/', '-');
}

/** How the bundler imports a part or one of Node's modules, and how it starts a CommonJS package. */
const IMPORT =
  /^(?:const|let|var) ([\w$]+) = (require\("[^"]+"\)|(?:\/\* @__PURE__ \*\/ )?(?:[\w$.]*__toESM\()?[\w$]+\.require_[\w$]+\(\).*);$/gm;

/** How it exports: one name at a time, and mostly by a getter. No module here ever changes what it has exported. */
const EXPORT =
  /^exports\.([\w$]+) = ([\w$]+);$|^Object\.defineProperty\(exports, ['"]([\w$]+)['"], \{[^}]*return ([\w$]+);\s*\}\s*\}\);/gm;

/** A test loads each part first, and so shows that no two need each other while they load. */
export const lazyImports = {
  name: 'lazy-imports',
  renderChunk: (code, { isEntry }) => withStandIns(isEntry ? code : withOneExport(code)),
};

/** Each import becomes a stand-in that replaces itself on first use. A default import needs the real module at once. */
function withStandIns(code) {
  const lazy = code.replace(IMPORT, (whole, name, load) =>
    code.includes(`__toESM(${name},`) ? whole : `let ${name} = __standIn(() => (${name} = ${load}));`,
  );
  return lazy === code ? code : `${lazy}\n${__standIn}`;
}

/** Its source goes into each part. `src/core/util/parts.ts` reads the failure. */
function __standIn(load) {
  const get = (_, key) => {
    try {
      return load()[key];
    } catch (error) {
      globalThis.gatehouseLoadFailure = error;
      throw error;
    }
  };
  return new Proxy({}, { get });
}

/** Hundreds of exports take milliseconds to add one by one. */
function withOneExport(code) {
  const fields = [...code.matchAll(EXPORT)].map((match) => match.slice(1).filter(Boolean).join(': '));
  return `${code.replace(EXPORT, '')}\nmodule.exports = { ${fields} };`;
}
