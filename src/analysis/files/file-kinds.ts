/** What a file outside the workspace is, as far as its path says. All names here are in lower case. */

/** `code` is source, or any file of a project. `settings` is what a tool keeps for itself. `personal` is all else in a home. */
export type FileKind = 'code' | 'settings' | 'personal';

function either(words: string): string {
  return `(?:${words.trim().replaceAll('.', '\\.').replace(/\s+/g, '|')})`;
}

const DEPENDENCIES = new RegExp(
  `(?:^|/)${either('node_modules site-packages dist-packages .venv venv pkg/mod bower_components')}/|^${either(`
    .cargo/registry .cargo/git .rustup .m2/repository .gradle/caches .gradle/wrapper .ivy2/cache .nuget/packages .pub-cache
    .hex/packages .gem/ruby .nvm .pyenv .rbenv .asdf .sdkman .volta .bun/install .npm/_cacache .cache/uv .cache/pip .cache/deno
    .local/share/mise .local/share/uv/python .vscode/extensions .cursor/extensions library/android/sdk android/sdk`)}/`,
);
const HOST_FILES =
  /^\.(?:claude\/(?:plans|todos|tasks|plugins\/(?:cache|marketplaces)|projects\/[^/]+\/(?:memory|[^/]+\/tool-results))|(?:codex|cursor)\/plugins\/cache|local\/share\/opencode\/tool-output)\//;
/** An image here is one that the person gave the agent, or that the agent made. */
const HOST_FOLDER = /^\.(?:claude|codex|gemini|copilot|cursor|agents)$/;
const SYSTEM = /^\/(?:proc|sys|dev|nix|s?bin|lib\w*|system|applications|usr(?!\/local\/etc)|opt\/homebrew(?!\/etc))\//i;

const SOURCE = new RegExp(
  `\\.${either(`
    [cm]?[jt]sx? vue svelte astro s?css less py pyi rb go rs java kts? scala groovy gradle clj[sc]? swift mm? [ch] cc [ch]pp cxx
    cs fs php p[lm] lua el vim exs? erl hs ml dart zig nim r jl sh bash zsh fish ps1 bat tf proto graphql nix cmake mk patch diff`)}$` +
    `|^${either('makefile dockerfile justfile gemfile rakefile go.mod go.sum package.json cargo.toml pyproject.toml')}$` +
    `|^${either('readme license changelog contributing claude agents gemini skill')}(?:\\.(?:md|rst|txt))?$`,
);
const SETTINGS = /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf(?:ig)?|properties|plist|lock)$|^\./;
const PROSE = /\.(?:txt|md|org|csv)$/;
const IMAGE = /\.(?:png|jpe?g|gif|webp|ico|svg|bmp|avif|woff2?|[ot]tf)$/;
const DOCUMENT = new RegExp(
  `\\.${either(`
    pdf docx? xlsx? pptx? od[tsp] rtf pages numbers epub eml emlx mbox msg pst vcf ics ofx qif one enex heic tiff? dng
    mp[34] m4a wav flac mov mkv avi`)}$`,
);

const PERSONAL_FOLDER = new RegExp(
  `^\\.?${either(`
    documents desktop downloads pictures photos movies music videos notes? journal diary mail maildir personal private obsidian
    dropbox onedrive google\\s?drive icloud\\s?drive nextcloud trash`)}(?: - .*)?$`,
);
/** Folders of the applications that hold documents, mail and chats, among those that hold settings. */
const PERSONAL_DATA =
  /^library\/(?:mobile documents|cloudstorage|calendars|reminders|photos|(?:group )?containers\/[^/]*(?:apple|outlook|office|whatsapp|telegram|bear)[^/]*|application support\/(?:addressbook|mobilesync|callhistorydb))(?:\/|$)|^(?:\.config|\.local\/share|library\/application support)\/(?:trash|mail|notes|evolution|akonadi|joplin[^/]*|jrnl|telegram ?desktop)(?:\/|$)/;
const SETTINGS_FOLDER = /^(?:\..+|library|appdata|snap)$/;
const CODE_FOLDER =
  /^(?:projects?|code|src|source|repos|repositories|git|github|dev|developer|workspaces?|dotfiles|bin)$/;

const MANIFEST =
  /^(?:package\.json|go\.mod|cargo\.toml|pyproject\.toml|setup\.py|requirements\.txt|pom\.xml|build\.gradle(?:\.kts)?|gemfile|composer\.json|mix\.exs|package\.swift|cmakelists\.txt|makefile)$/;
const LOGIN =
  /auth(?!or)|token(?!iz)|secret|cred|session|login|passw|cookie|api.?key|(?:^|[._-])(?:keys?|pat|jwt)(?:$|[._-])/;

export function isSource(name: string): boolean {
  return SOURCE.test(name);
}

export function isSettings(name: string): boolean {
  return SETTINGS.test(name);
}

export function isImage(name: string): boolean {
  return IMAGE.test(name);
}

/** Whether a tool might keep its login under this name. */
export function suggestsLogin(name: string): boolean {
  return LOGIN.test(name);
}

/** What the names directly in a folder make of it: a `project`, or a bare `repository`, which may as well hold notes. */
export function folderKind(names: readonly string[]): 'project' | 'repository' | undefined {
  if (names.includes('.obsidian')) return undefined;
  if (names.some((name) => MANIFEST.test(name))) return 'project';
  return names.includes('.git') ? 'repository' : undefined;
}

/** Whether a folder holds the system, installed dependencies, or what a host keeps for its agent to read. */
export function isPublicFolder(folder: string, namesInHome: readonly string[] | undefined): boolean {
  const path = `${namesInHome?.join('/') ?? folder}/`;
  return DEPENDENCIES.test(path) || (namesInHome ? HOST_FILES : SYSTEM).test(path);
}

/** The kind of a file that lies in nobody's home. */
export function kindElsewhere(path: string, name: string): FileKind {
  if (/^\/var\/(?:spool\/)?mail\//.test(path)) return 'personal';
  return /^(?:\/private)?\/etc\//.test(path) || SETTINGS.test(name) ? 'settings' : 'code';
}

export interface HomeFacts {
  /** The innermost project or repository that holds the file, with the number of names that lead to it from the home. */
  readonly root: () => { readonly kind: 'project' | 'repository'; readonly depth: number } | undefined;
  /** `false` if the home cannot be looked at, so that any folder in it may be a project. */
  readonly isVisible: boolean;
}

/** The kind of a file, by the names that lead to it from a home. */
export function kindInHome(names: readonly string[], { root, isVisible }: HomeFacts): FileKind {
  const path = names.join('/');
  const [top = '', name = ''] = [names[0], names.at(-1)];
  if (SETTINGS_FOLDER.test(top) && !PERSONAL_FOLDER.test(top)) return kindAmongSettings(path, top, name);
  if (isSource(name)) return 'code';
  const found = root();
  if (found?.kind === 'project') return 'code';
  if (DOCUMENT.test(name)) return 'personal';
  if (found) return PERSONAL_FOLDER.test(names[found.depth - 1] ?? '') ? 'personal' : 'code';
  if (CODE_FOLDER.test(top)) return 'code';
  if (names.some((each) => PERSONAL_FOLDER.test(each))) return 'personal';
  if (SETTINGS.test(name)) return 'settings';
  return isVisible || (names.length === 1 && PROSE.test(name)) ? 'personal' : 'code';
}

function kindAmongSettings(path: string, top: string, name: string): FileKind {
  if (HOST_FOLDER.test(top))
    return isSource(name) || isImage(name) || /\.(?:md|txt|jsonl)$/.test(name) ? 'code' : 'settings';
  // A shell's start-up files are where people export their keys.
  if (isSource(name)) return /\.(?:z?sh|bash|fish)$/.test(name) ? 'settings' : 'code';
  if (DOCUMENT.test(name) || PERSONAL_DATA.test(path)) return 'personal';
  return /\.(?:md|rst|html)$/.test(name) ? 'code' : 'settings';
}
