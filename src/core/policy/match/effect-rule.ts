import { posix } from 'node:path';
import { type Effect, isReadOnly, sharesFiles } from '../../effect.ts';
import { isLiteral, isResolved } from '../../text/holes.ts';
import { couldMatch, matches, starPattern } from '../../text/wildcard.ts';
import type { EffectRule } from '../schema.ts';
import { hostTest } from './host.ts';
import {
  chainOf,
  isUnseen,
  type Matcher,
  type Matchers,
  type RuleContext,
  RuleError,
  responsibleCommands,
} from './matcher.ts';
import { pathTest } from './path.ts';

export function effectRuleMatchers(rule: EffectRule, context: RuleContext): Matchers {
  const matches = effectMatcher(rule, context);
  if (!context.restricts) return { matches };
  if (rule.path === undefined) return { matches, mayMatch: unseenMatcher(rule) };
  return {
    matches,
    mayMatch: (effect, _, facts) => facts.possibleFileEffects(effect).some((given) => matches(given, facts)),
  };
}

/**
 * Matches work that the gate cannot see, such as SQL from a pipe, if its command has the rule's host, program or kind
 * of effect.
 */
function unseenMatcher({ host, program, effect: kind }: EffectRule): NonNullable<Matchers['mayMatch']> {
  const kinds: readonly string[] = [kind ?? []].flat();
  const [isHost, isOnHost] = host === undefined ? [] : [hostTest(host, true), hostMatcher(host, true)];
  const isProgram = program === undefined ? undefined : programMatcher(program, true, false);
  return (effect, siblings, facts) => {
    if (!isUnseen(effect) || isProgram?.(effect, facts) === false) return false;
    const reached = (): string[] => siblings.flatMap((other) => ('host' in other ? (other.host ?? []) : []));
    if (isHost && !isOnHost?.(effect, facts) && ![...reached(), ...facts.hostsNamed(effect.invocation)].some(isHost))
      return false;
    if (kinds.length === 0) return true;
    const {
      program: name,
      args: [subcommand = ''],
    } = effect.invocation;
    if (name === 'git') return !isLiteral(subcommand) && (kinds.includes('push') || kinds.includes('git'));
    // An unknown flag does not turn a command that is otherwise understood into another kind of work.
    if (effect.kind === 'unknown' && effect.cause === 'argument' && !siblings.every(isUnseen)) return false;
    const isService = kinds.includes('service') && siblings.some((other) => other.kind === 'service');
    return host !== undefined || program !== undefined || isService;
  };
}

/** Matches an effect that meets every condition of the rule. */
function effectMatcher(rule: EffectRule, context: RuleContext): Matcher {
  const { restricts } = context;
  const kinds: readonly string[] = [rule.effect ?? []].flat();
  const tests: Matcher[] = [];
  // In a policy, `system` also covers the machine's safeguards.
  if (kinds.length > 0) tests.push(({ kind }) => kinds.includes(kind === 'safeguard' ? 'system' : kind));
  if (rule.host !== undefined) tests.push(hostMatcher(rule.host, restricts));
  if (rule.program !== undefined) tests.push(programMatcher(rule.program, restricts, rule.host !== undefined));
  if (rule.path !== undefined) tests.push(pathMatcher(rule.path, context));
  if (tests.length === 0) throw new RuleError('a rule needs at least one of "host", "program", "path" and "effect"');

  if (restricts && rule.readOnly) {
    throw new RuleError('"readOnly": true would stop only reads; to stop all but reads, write "readOnly": false');
  }
  if (restricts && rule.readOnly === false) tests.push((effect) => !isReadOnly(effect));
  if (!restricts) {
    tests.push((effect) => (effect.kind === 'secret' ? kinds.includes('secret') : !rule.readOnly || onlyLooks(effect)));
  }
  return (effect, facts) => tests.every((test) => test(effect, facts));
}

/**
 * Whether an effect is read-only for the purpose of a rule. Reading an unresolved path is not, as it may be a secret.
 * `sudo` on an ssh host is: it changes nothing by itself, and the command that it runs is judged separately.
 */
export function onlyLooks(effect: Effect): boolean {
  if (effect.kind === 'system') return effect.action === 'elevate' && effect.place.kind === 'ssh';
  return isReadOnly(effect) && (effect.kind !== 'read' || effect.access === 'names' || isResolved(effect.target.path));
}

/** Matches connections to the host, connections to a jump host that leads to it, and effects on the host itself. */
function hostMatcher(host: string, restricts: boolean): Matcher {
  const test = hostTest(host, restricts);
  return (effect) => {
    const places = [effect, ...chainOf(effect)].flatMap(({ place }) => (place.kind === 'ssh' ? [place.name] : []));
    const peer = 'host' in effect && effect.host !== undefined ? [effect.host] : [];
    const beyond = effect.kind === 'network' && effect.leadsTo !== undefined ? [effect.leadsTo] : [];
    return [...peer, ...beyond, ...(restricts ? places : places.slice(0, 1))].some(test);
  };
}

/** Unless the rule names a host, it allows the program on this machine only. */
function programMatcher(program: string, restricts: boolean, anywhere: boolean): Matcher {
  if (/\s/.test(program) && !program.includes('/')) {
    throw new RuleError(`"program" is a name without arguments; to match those, write Bash(${program} *)`);
  }
  const pattern = starPattern(program);
  const couldBe = (name: string): boolean => couldMatch(pattern, name, (character) => !isLiteral(character));
  if (restricts) {
    return (effect) => chainOf(effect).some((link) => couldBe(link.program) || couldBe(posix.basename(link.program)));
  }
  return (effect, facts) =>
    responsibleCommands(effect, facts).some(
      (link) => (anywhere || sharesFiles(link.place)) && matches(pattern, link.program),
    );
}

/** Unlike in `Read(...)`, one leading slash is the root. */
function pathMatcher(path: string, context: RuleContext): Matcher {
  const test = pathTest(path.replace(/^\/+/, '//'), context);
  return (effect, facts) =>
    (effect.kind === 'read' || effect.kind === 'write' || effect.kind === 'delete') && test(effect, facts);
}
