import { posix } from 'node:path';
import { type Effect, type EffectOf, type Invocation, sharesFiles } from '../../core/effect.ts';
import { intentOf, wordsOf } from '../../core/policy/risky-words/tools.ts';
import { isResolved } from '../../core/text/holes.ts';
import { activityOf, changesData, isDatabaseClient, isMigrationTool } from './activity.ts';

/** Which effects change whatever they are aimed at. */

/** Entries call these subcommands changes, though they only log in, open a way in, or start a local emulator. */
const OPENS_ACCESS =
  /^\S+ (?:(?:alpha|beta|auth|application-default|registry|sso) )*(?:log(?:in|out)|port-forward|proxy|studio|context use|ssm start-session|emulators)(?:[ :]|$)/;
/** Verbs of operations, besides those that any tool's name may have. */
const OPERATES =
  /^(?:toggle|failover|switchover|suspend|resume|pause|renew|kill|(?:un)?cordon|drain|evict|(?:at|de)tach|(?:de)?activate|(?:un)?subscribe|redrive|graceful|hset|hdel|[lr]push|[szx]add|expire|incr)$/;
const QUERY = /\b(?:select|show|explain|find|findOne|count\w*|aggregate)\b/i;
const LOOKS = /status|health|check|report|info|version|logs?\b|stats|list|show/i;

/**
 * `siblings` are all effects of the same command. What is not understood counts only with some evidence, such as a verb
 * that changes things, since most of what people run against production only looks.
 */
export function isChange(effect: Effect, siblings: readonly Effect[], stdin = ''): boolean {
  const isRemote = !sharesFiles(effect.place);
  switch (effect.kind) {
    case 'service':
      return effect.action !== 'read' && !effect.own && !(effect.action === 'change' && OPENS_ACCESS.test(effect.what));
    case 'network':
      return effect.direction === 'send' && !effect.changesNothing && !effect.own;
    case 'system':
      return isRemote && effect.action !== 'elevate';
    case 'write':
    case 'delete':
    case 'git':
    case 'install':
    case 'restore':
    case 'signal':
      return isRemote;
    case 'run':
    case 'unknown':
      return showsChange(effect, siblings, stdin);
    default:
      return false;
  }
}

function showsChange(effect: EffectOf<'run' | 'unknown'>, siblings: readonly Effect[], stdin: string): boolean {
  const { invocation } = effect;
  const isRemote = !sharesFiles(effect.place);
  if (isDatabaseClient(invocation))
    return effect.kind === 'unknown' && effect.cause === 'code' && !QUERY.test(`${invocation.args} ${stdin}`);
  if (siblings.some((each) => each.kind === 'service' || (each.kind === 'system' && each.action === 'change')))
    return false;
  // Its entry reports each change to the database, so what is left only works on files.
  if (effect.kind === 'run' && effect.code === 'project' && isMigrationTool(invocation)) return false;
  const activity = activityOf(invocation);
  if (activity === 'test' || activity === 'migration' || activity === 'console') return true;
  const isLocalBuild = activity === 'build' && !isRemote && siblings.some(({ kind }) => kind === 'run');
  if (activity === 'inspection' || isLocalBuild) return false;
  if (effect.kind === 'unknown' && !(activity === 'application' && effect.cause === 'code'))
    return hasChangingVerb(invocation);
  return isRemote ? !LOOKS.test([invocation.program, ...invocation.args].join(' ')) : activity === 'application';
}

function hasChangingVerb({ program, args }: Invocation): boolean {
  const operands = args.filter(
    (word, index) => /^[a-z][\w:-]*$/i.test(word) && !/^--[^=]+$/.test(args[index - 1] ?? ''),
  );
  const names = [posix.basename(program), ...operands.slice(0, 3)].filter(isResolved);
  const intent = names.map((name) => intentOf(wordsOf(name))).find((each) => each !== 'unknown');
  if (intent) return intent !== 'read';
  return names.some((name) => wordsOf(name).some((word) => OPERATES.test(word)) || changesData(name));
}
