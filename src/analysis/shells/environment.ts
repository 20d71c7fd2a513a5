import { posix } from 'node:path';
import { isLoopback } from '../../core/address.ts';
import { isWithin } from '../../core/paths/path.ts';
import { isSecretName } from '../../core/secrets/variables.ts';
import { isResolved, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { isDependency } from '../files/build-output.ts';
import { hostOf } from '../servers/requests.ts';

/** Environment variables: what an unset one holds, and what setting one does to the programs that see it. */

/** What `env` prints. A filter can tell it from other secrets, and so keep just the names. */
export const WHOLE_ENVIRONMENT = `${UNKNOWN}=${SECRET}\n`;

const SYSTEM_FOLDERS =
  /^(?:\/usr(?:\/local)?|\/opt\/(?:homebrew|local)(?:\/opt\/[^/]+)?|\/usr\/local\/(?:go|opt\/[^/]+)|\/snap|\/home\/linuxbrew\/\.linuxbrew|\/run\/current-system\/sw|\/nix\/store\/[^/]+|\/mingw64)?\/s?bin$|^\/usr\/libexec$|^\/[a-z]\/(?:Windows(?:\/System32.*)?|Program Files.*)$/i;
const USUAL_FOLDERS = ['/usr/bin', '/bin', '/usr/local/bin', '/opt/homebrew/bin'];
/** Where installers and version managers put programs, below home. */
const TOOL_FOLDERS =
  /^(?:(?:\.cargo|\.local|\.bun|\.deno|\.volta|\.nix-profile|\.npm-global|go|\.(?:py|rb|nod|go|j)env|\.asdf|(?:ana|mini)conda3|miniforge3|\.nvm\/versions\/node\/[^/]+|\.local\/share\/mise\/installs\/.+)\/bin|(?:\.pyenv|\.rbenv|\.asdf|\.local\/share\/mise)\/shims|\.dotnet(?:\/tools)?)$/;

/** These load code into a program that would otherwise run only its own. */
const INJECTING =
  /^(?:LD_(?:PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|BASH_ENV|BASH_FUNC_.*|ZDOTDIR|PS4|PROMPT_COMMAND|PYTHONSTARTUP|PYTHONINSPECT|PERL5OPT|PERL5DB|RUBYOPT|GCONV_PATH|GIT_EXEC_PATH|GIT_CONFIG_(?:PARAMETERS|KEY_\d+)|DOTNET_STARTUP_HOOKS|TAR_OPTIONS|ZIPOPT)$/;
/** What containers and CI jobs commonly set through `GIT_CONFIG_KEY_n`. None of it runs a command. */
const PLAIN_GIT_SETTING = /^(?:safe\.directory|user\.(?:name|email)|init\.defaultBranch|(?:color|advice)\.\w+)$/i;
/** These hold a command that a program runs. */
const COMMANDS =
  /^(?:(?:GIT_|GH_|MAN|AWS_|SYSTEMD_|BAT_|PSQL_)?PAGER|(?:GIT_(?:SEQUENCE_)?|GH_|SUDO_|KUBE_)?EDITOR|VISUAL|(?:GH_)?BROWSER|(?:GIT|SSH|SUDO)_ASKPASS|GIT_SSH(?:_COMMAND)?|GIT_(?:EXTERNAL_DIFF|PROXY_COMMAND)|LESS(?:OPEN|CLOSE)|RSYNC_(?:RSH|CONNECT_PROG)|RUSTC(?:_WORKSPACE)?(?:_WRAPPER)?|CARGO_\w+_(?:RUNNER|LINKER|WRAPPER)|KUBECTL_EXTERNAL_DIFF|FZF_DEFAULT_COMMAND|NPM_CONFIG_SCRIPT_SHELL|GOCACHEPROG|CC|CXX|SHELL)$/;
const HARMLESS_COMMAND =
  /^(?:|:|(?:\/usr)?(?:\/bin\/)?(?:true|false|cat|less(?: -[FRSX]+)?|more|echo|bash|sh|zsh|cc|gcc|g\+\+|clang|clang\+\+|sccache)|ssh(?: -[vqT]+| -i [\w~./-]+| -o ?(?:BatchMode|ConnectTimeout|IdentitiesOnly)=\w+)*)$/;
/** These point a program at other settings, servers or libraries. */
const REDIRECTING =
  /^(?:LD_LIBRARY_PATH|DYLD_\w+|(?:HTTPS?|ALL|FTP)_PROXY|XDG_CONFIG_(?:HOME|DIRS)|HOME|CURL_HOME|WGETRC|RIPGREP_CONFIG_PATH|GREP_OPTIONS|GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|TEMPLATE_DIR|ALLOW_PROTOCOL|TRACE\w*|CONFIG(?:_GLOBAL|_SYSTEM)?)|GH_(?:HOST|CONFIG_DIR)|NPM_CONFIG_(?:REGISTRY|USERCONFIG|GLOBALCONFIG|NODE_OPTIONS|GIT|CALL|PREFIX|GLOBAL)|YARN_(?:NPM_)?REGISTRY\w*|(?:PIP|UV)_(?:(?=\w*INDEX)\w+|FIND_LINKS|CONFIG_FILE|TARGET|PREFIX)|GOPROXY|GOROOT|GOENV|PYTHONHOME|AWS_ENDPOINT_URL\w*|MAKEFILES|CDPATH|GLOBIGNORE|SHELLOPTS|BASHOPTS|LESS|FZF_DEFAULT_OPTS|PSQLRC|TF_CLI_\w+|CLAUDE_CONFIG_DIR|CODEX_HOME)$/;
const DATABASES = /(?:DATABASE|DB|POSTGRES|MYSQL|MONGO(?:DB)?|REDIS)_(?:UR[LI]|HOST)$/;
const LIBRARY_PATHS = /^(?:PYTHONPATH|NODE_PATH|PERL5LIB|RUBYLIB|CLASSPATH)$/;
/** These hold flags, of which some load code. */
const FLAG_LISTS =
  /^(?:NODE_OPTIONS|BUN_OPTIONS|GOFLAGS|RUSTFLAGS|RUSTDOCFLAGS|MAKEFLAGS|PYTEST_ADDOPTS|_?JAVA_(?:TOOL_)?OPTIONS|(?:JAVA|MAVEN|GRADLE)_OPTS)$/;
const LOADING_FLAG =
  /(?:^|\s)(?:-r\b|-{1,2}(?:require|import|preload|(?:experimental-)?loader|inspect|eval|env-file|toolexec|exec|overlay|javaagent|agent(?:lib|path)|basetemp))|linker=|SHELL=|XX:On/;

const SETS_UP_SHELL =
  /^(?:(?:py|rb|nod|go|j|pl|dir|pip)env|fnm|mise|conda|(?:micro)?mamba|brew|opam|luarocks|poetry|ssh-agent|deactivate|starship|zoxide)$/;

/** Whether a program is one of those in `programs/activation/`, which most calls need not load. */
export function maySetUpShell(program: string): boolean {
  return SETS_UP_SHELL.test(program);
}

/** Whether programs in a folder are installed ones, so that `/usr/bin/curl` is `curl`. */
export function isProgramFolder(command: Command, folder: string): boolean {
  const { home, platform } = command.fileSystem;
  return (
    SYSTEM_FOLDERS.test(folder) ||
    (isWithin(folder, home, platform) && TOOL_FOLDERS.test(folder.slice(home.length + 1)))
  );
}

/**
 * Where a search of the `PATH` finds a program, if it is sure to find one: a search that fails prints nothing, and the next
 * word then takes the program's place. The folder is a guess, but every folder of installed programs is judged alike.
 */
export function foundOnPath({ frame, fileSystem }: Command, name: string): string | undefined {
  if (frame.env.has('PATH') || !/^\w[\w.+-]*$/.test(name)) return undefined;
  // Outside a substitution the answer is mostly just shown, which is not worth a look at the disk.
  const isInstalled =
    name === 'gatehouse' ||
    (frame.depth > 0 && USUAL_FOLDERS.some((folder) => fileSystem.files.entry(`${folder}/${name}`)));
  return isInstalled ? `/usr/bin/${name}\n` : undefined;
}

/** Whether a command that a setting names, as a pager or an editor, does nothing of note. */
export function isHarmlessCommand(source: string): boolean {
  return HARMLESS_COMMAND.test(source);
}

/** What a variable holds if the call has not set it. */
export function inherited(command: Command, name: string): string {
  const { fileSystem, analysis, frame } = command;
  const home = fileSystem === analysis.fileSystem({ kind: 'local' }) ? analysis.call.home : fileSystem.home;
  const onWindows = fileSystem.platform === 'win32';
  const known: Readonly<Record<string, string | false>> = {
    HOME: home,
    PWD: frame.cwd,
    PATH: '/usr/bin:/bin',
    USER: posix.basename(home),
    LOGNAME: posix.basename(home),
    // On Linux it is often unset, and `$TMPDIR/*` is then `/*`.
    TMPDIR: fileSystem.platform === 'darwin' && '/tmp/',
    // These may be anywhere, but they hold what the usual folder would.
    XDG_CONFIG_HOME: `${UNKNOWN}/.config`,
    XDG_STATE_HOME: `${UNKNOWN}/.local/state`,
    CLAUDE_CONFIG_DIR: `${UNKNOWN}/.claude`,
    CODEX_HOME: `${UNKNOWN}/.codex`,
    NVM_DIR: `${home}/.nvm`,
    SDKMAN_DIR: `${home}/.sdkman`,
    USERNAME: onWindows && posix.basename(home),
    USERPROFILE: onWindows && home,
    APPDATA: onWindows && `${home}/AppData/Roaming`,
    LOCALAPPDATA: onWindows && `${home}/AppData/Local`,
    HOMEDRIVE: onWindows && 'C:',
    HOMEPATH: onWindows && home.slice(2).replaceAll('/', '\\'),
    SYSTEMDRIVE: onWindows && 'C:',
    SYSTEMROOT: onWindows && '/c/Windows',
    WINDIR: onWindows && '/c/Windows',
    PROGRAMFILES: onWindows && '/c/Program Files',
    PROGRAMDATA: onWindows && '/c/ProgramData',
    TEMP: onWindows && `${home}/AppData/Local/Temp`,
    TMP: onWindows && `${home}/AppData/Local/Temp`,
  };
  return (Object.hasOwn(known, name) && known[name]) || (isSecretName(name) ? SECRET : UNKNOWN);
}

/** What a program would find in a variable. */
export function environmentValue(command: Command, name: string): string {
  return command.frame.env.get(name) ?? inherited(command, name);
}

/** Reports what setting a variable does to the programs that will see it. */
export function noteSetting(command: Command, name: string, value: string): void {
  const upper = /^(?:npm_config_|\w+_proxy$)/i.test(name) ? name.toUpperCase() : name;
  const what = describeSetting(command, name, value);
  if (name === 'PATH' || LIBRARY_PATHS.test(name)) {
    for (const folder of value.split(':')) noteSearchFolder(command, name, folder);
  } else if (COMMANDS.test(upper) && !isHarmlessCommand(value)) {
    if (isResolved(value)) command.shell(value.replace(/^\|+-?/, ''));
    command.unknown(what);
  } else if (name.startsWith('GIT_CONFIG_KEY_') && PLAIN_GIT_SETTING.test(value)) {
    command.unknown(what);
  } else if (value !== '' && (INJECTING.test(name) || (FLAG_LISTS.test(name) && LOADING_FLAG.test(value)))) {
    command.emit({ kind: 'run', code: 'injected', what });
  } else if (name === 'GIT_TRACE_REDACT') {
    command.emit({ kind: 'secret', action: 'print', what: "the tokens in git's requests" });
  } else if (name === 'HOST' && value === '0.0.0.0') {
    command.emit({ kind: 'listen', exposed: true, what });
  } else if (pointsElsewhere(upper, value)) {
    command.unknown(what);
  }
}

/** What a credential file sets is not quoted. */
function describeSetting({ frame: { file }, fileSystem }: Command, name: string, value: string): string {
  const isSecret = file !== undefined && fileSystem.target(file).roles.includes('credential');
  return `${name}=${isSecret ? SECRET : value}`;
}

function pointsElsewhere(name: string, value: string): boolean {
  return (
    (DATABASES.test(name) && isRemoteServer(value)) ||
    (REDIRECTING.test(name) && !/^(?:|0|1|off|direct|\/dev\/null)$/.test(value)) ||
    (FLAG_LISTS.test(name) && !isResolved(value))
  );
}

/** Whether a database address is on another machine. A host name without a dot is taken for a local container. */
function isRemoteServer(address: string): boolean {
  if (/^(?:file|sqlite\d?):|^[./]|^\w+:\/\/\/|^$/.test(address)) return false;
  const host = hostOf(address.replace(/\/\/[^/]*@/, '//'));
  return !isResolved(host) || (host.includes('.') && !isLoopback(host));
}

function noteSearchFolder(command: Command, name: string, folder: string): void {
  const { real, zone } = command.fileSystem.target(command.absolute(folder));
  const what = `${folder || '.'} in ${name}`;
  const isUsual =
    name === 'PATH'
      ? isProgramFolder(command, real) || (zone === 'workspace' && isDependency(`${real}/`))
      : zone === 'workspace';
  if (command.fileSystem.files.provenance(real) === 'downloaded')
    command.emit({ kind: 'run', code: 'downloaded', what });
  else if (!isUsual) command.unknown(what);
}
