import { isLiteral, isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read, write } from '../../files/actions.ts';
import { isHarmlessCommand } from '../../shells/environment.ts';
import type { Options } from '../options.ts';
import { foldKey, type Git, hasAny, type Subcommands, strict } from './git.ts';

/** What a git setting does, whether `-c` sets it for one command or `git config` stores it. */

function keys(list: string): RegExp {
  const alternatives = list.trim().split(/\s+/).join('|');
  return new RegExp(`^(?:${alternatives.replaceAll('.', '\\.').replaceAll('*', '.+')})$`, 'i');
}

/** These change how git looks or merges, and neither run, send nor lose anything. */
const PLAIN = keys(`
  user.(?:name|email|useConfigOnly) (?:author|committer).(?:name|email) color.* advice.* column.* i18n.* log.* grep.* status.*
  core.(?:quotePath|autocrlf|safecrlf|eol|fileMode|ignoreCase|longpaths|abbrev|whitespace|commentChar|preloadIndex|untrackedCache)
  init.defaultBranch pull.(?:rebase|ff) fetch.(?:prune|parallel) push.autoSetupRemote rerere.* (?:branch|tag).sort gc.auto
  merge.(?:ff|conflictStyle|renames|renameLimit|autoStash) rebase.(?:autoSquash|autoStash|updateRefs) maintenance.auto
  diff.(?:renames|renameLimit|algorithm|noprefix|mnemonicPrefix|context|colorMoved|submodule|relative) commit.(?:verbose|cleanup)
  format.pretty pretty.* blame.(?:date|showEmail) protocol.version http.(?:postBuffer|version|lowSpeedLimit|lowSpeedTime)
  branch.*.(?:description|rebase)`);

/** These hold a command that git runs. */
const COMMANDS = keys(`
  core.(?:pager|editor|sshCommand|fsmonitor|askPass|gitProxy|alternateRefsCommand) pager.* sequence.editor diff.external
  diff.*.(?:command|textconv) (?:difftool|mergetool|browser|man|guitool).*.(?:cmd|path) merge.*.driver interactive.diffFilter
  filter.*.(?:clean|smudge|process) credential.(?:*.)?helper gpg.(?:*.)?program gpg.ssh.defaultKeyCommand hook.*.command
  remote.*.(?:uploadpack|receivepack) uploadpack.packObjectsHook trailer.*.(?:cmd|command) tar.*.command imap.tunnel
  sendemail.(?:*.)?(?:sendmailCmd|toCmd|ccCmd|headerCmd) gc.recentObjectsHook`);

/** A credential helper by its name, or a forge's own, which answers only for that forge's hosts. */
const INSTALLED_HELPER = /^(?:[\w-]+(?: --[\w= ]+)?|!(?:gh|glab) auth git-credential)$/;

const SECRETS = /extraheader|token|password|secret|smtppass/i;

/** Follows the command that a setting holds. Returns what kind of setting it is. */
function follow(command: Command, key: string, value: string): 'plain' | 'runs' | 'other' {
  if (!isLiteral(key)) return 'runs';
  if (PLAIN.test(key)) return 'plain';
  const isShellAlias = /^(?:alias\..*|submodule\..*\.update)$/i.test(key) && value.startsWith('!');
  if (!isShellAlias && !COMMANDS.test(key)) return 'other';
  if (isHarmlessCommand(value)) return 'plain';
  if (/helper$/i.test(key) && INSTALLED_HELPER.test(value)) return 'other';
  command.shell(value.replace(/^!/, ''));
  return 'runs';
}

/** Reports a `key=value` that holds for one command, and returns its two parts. */
export function noteOverride(command: Command, setting: string): [key: string, value: string] {
  const [, key = setting, value = 'true'] = /^([^=]*)=(.*)$/s.exec(setting) ?? [];
  // An alias counts when it is used.
  const kind = /^alias\./i.test(key) ? 'plain' : follow(command, key, value);
  if (kind === 'runs') command.emit({ kind: 'run', code: 'injected', what: `git -c ${setting}` });
  if (kind === 'other') command.unknown(`the git setting ${key}`);
  return [foldKey(key), value];
}

/** Reports a lasting change of a setting, in the repository or in another file. */
export function changeConfig(git: Git, key: string, value: string, file?: string): void {
  const { command } = git;
  const kind = follow(command, key, value);
  git.past.config.set(foldKey(key), value);
  if (kind === 'runs') command.emit({ kind: 'system', action: 'persist', what: `git config ${key} ${value}` });
  if (kind === 'plain' && file === undefined) git.local();
  else
    write(command, file ?? git.fromRoot('.git/config'), { mode: 'edit', content: isResolved(value) ? UNKNOWN : value });
}

const READING = '--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list';
const REMOVING = '--unset --unset-all --remove-section --rename-section';
const FLAGS = {
  switch: `${READING} ${REMOVING} -e --edit --add --replace-all --global --system --local --worktree --bool --int --bool-or-int
    --path --expiry-date -z --null --name-only --show-origin --show-scope --includes --no-includes --fixed-value --all --regexp`,
  text: '-f --file --type --default --comment --value --url',
  unknown: '--blob',
};

function config(git: Git, options: Options): string | undefined {
  const { command } = git;
  const [first = ''] = options.operands;
  const verb = /^(?:get|list|set|unset|edit|(?:rename|remove)-section)$/.test(first) ? first : undefined;
  const [key = '', value] = options.operands.slice(verb ? 1 : 0);
  const named = options.value('-f', '--file');
  const changes = verb
    ? !['get', 'list'].includes(verb)
    : hasAny(options, `${REMOVING} -e --edit`) || value !== undefined;
  if (!changes || hasAny(options, READING)) {
    if (named !== undefined) read(command, named);
    if (SECRETS.test(key)) return SECRET;
    const showsAddress =
      /^(?:$|\^?remote(?:$|.*url))/i.test(key) &&
      named === undefined &&
      !hasAny(options, '--global --system --name-only');
    return showsAddress ? git.address(/^remote\.([\w-]+)\.url$/i.exec(key)?.[1]) : UNKNOWN;
  }
  const shared = options.has('--system') ? '/etc/gitconfig' : `${command.fileSystem.home}/.gitconfig`;
  changeConfig(git, key, value ?? '', options.has('--global', '--system') ? shared : named);
  return undefined;
}

export const CONFIG: Subcommands = { config: strict(FLAGS, config) };
