import * as v from 'valibot';
import { ALERT_EVENTS } from '../alert.ts';
import { PERMISSIVE_MODES } from '../call.ts';
import { type Ecosystem, type EffectKind, TARGET_KINDS } from '../effect.ts';
import { ACTIONS, FLAG_ROLES, REST_ROLES, type Subcommand, TRAITS, VALUE_ROLES } from '../program.ts';
import { BUILTIN_RULES } from './builtin/all.ts';
import { TARGET_LISTS } from './production.ts';
import { suggest } from './suggest.ts';

/** The form of a policy file. `schema/policy.schema.json` is generated from it. */

type Schema<Value> = v.GenericSchema<Value>;

const EFFECTS = [
  'read',
  'write',
  'delete',
  'run',
  'network',
  'listen',
  'restore',
  'install',
  'git',
  'push',
  'service',
  'system',
  'signal',
  'secret',
  'unknown',
] as const satisfies EffectKind[];
const ECOSYSTEMS = ['npm', 'pypi', 'crates', 'rubygems', 'go', 'system', 'other'] as const satisfies Ecosystem[];
const SWITCHABLE = BUILTIN_RULES.filter(({ switchable }) => switchable).map(({ id }) => id);
export const MOMENT = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/;

function expected(what: string): (issue: v.BaseIssue<unknown>) => string {
  return ({ received }) => `expected ${what}, but found ${received}`;
}

function typed(input: unknown): string {
  return typeof input === 'string' ? input : '';
}

export function unknownKey(key: string, known: readonly string[]): string {
  return `unknown key "${key}"; ${suggest(key, known)}`;
}

export function object<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'never') return unknownKey(String(issue.input), Object.keys(entries));
    return issue.expected === 'Object' ? expected('an object in { }')(issue) : `${issue.expected} is missing`;
  });
}

export function oneOf<const Option extends string>(options: readonly Option[]): Schema<Option> {
  return v.picklist(options, ({ input, received }) => `${received} is not known; ${suggest(typed(input), options)}`);
}

function list<Item>(item: Schema<Item>): Schema<Item[]> {
  return v.array(item, expected('a list in [ ]'));
}

function filledList<Item>(item: Schema<Item>): Schema<Item[]> {
  return v.pipe(list(item), v.nonEmpty('the list is empty'));
}

export function key<Value>(description: string, schema: Schema<Value>): v.OptionalSchema<Schema<Value>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

export const anyText = v.string(expected('text in double quotes'));
const text = v.pipe(anyText, v.trim(), v.nonEmpty('the text is empty'));
const yesOrNo = v.boolean(expected('true or false'));

export const EFFECT_RULE = object({
  host: key('A host that is talked to, or worked on over ssh. `*.example.com` is any subdomain.', text),
  program: key('The program that causes the effect.', text),
  path: key('A gitignore-style path: absolute, under `~/`, or relative to the project.', text),
  effect: key(
    'The kinds of effect.',
    v.union(
      [oneOf(EFFECTS), filledList(oneOf(EFFECTS))],
      ({ issues }) => (issues?.find(({ path }) => path) ?? issues?.[0])?.message ?? '',
    ),
  ),
  readOnly: key(
    'In `allow`, true covers only what changes nothing. In `deny` and `ask`, false spares just that.',
    yesOrNo,
  ),
  expires: key(
    'When the rule ends: a date (at 00:00 UTC), or a time with its zone.',
    v.pipe(anyText, v.regex(MOMENT, expected('a date such as 2030-01-31, or a time such as 2030-01-31T18:00Z'))),
  ),
  note: key('Why the rule exists.', anyText),
});
export type EffectRule = v.InferOutput<typeof EFFECT_RULE>;

export type RuleEntry = string | EffectRule;

const rules = list(v.union([text, EFFECT_RULE]));

const builtinId = v.picklist(SWITCHABLE, ({ input, received }) => {
  const fixed = BUILTIN_RULES.find(({ id }) => id === input);
  if (fixed) return `${received} ${fixed.layer === 'floor' ? 'is on the floor, and ' : ''}cannot be switched off`;
  return `there is no rule ${received}; ${suggest(typed(input), SWITCHABLE, '`gatehouse rules` lists them')}`;
});

function byName<const Name extends string, Value>(
  names: readonly Name[],
  value: Schema<Value>,
): Schema<{ [Each in Name]?: Value }> {
  return object(v.entriesFromList(names, v.optional(value))) as Schema<{ [Each in Name]?: Value }>;
}

const flagLists = byName(
  FLAG_ROLES,
  v.union([anyText, v.array(anyText)], expected('text in double quotes, or a list of them')),
);

/** What can be said of a program and of each subcommand. The catalogue's schema adds to these three. */
export const DESCRIPTION = {
  commands: key('Patterns of operands, by action.', byName(ACTIONS, list(anyText))),
  also: key(
    'Patterns by further action or trait. All that match count.',
    byName([...ACTIONS, ...TRAITS], list(anyText)),
  ),
  operands: key(
    'The roles of the operands after the pattern. The last repeats.',
    list(oneOf([...VALUE_ROLES, ...REST_ROLES])),
  ),
  lastOperand: key('The role of the last operand, if it differs.', oneOf(VALUE_ROLES)),
  implicit: key('Paths and URLs that it works on without being given them, by role.', byName(VALUE_ROLES, anyText)),
  flags: key('Flags, separated by spaces, by the role of their value.', flagLists),
  include: key('Names from `flagSets`, separated by spaces.', anyText),
  variables: key(
    'Environment variables, separated by spaces, by the role of their value.',
    byName(VALUE_ROLES, anyText),
  ),
  targets: key(
    "Where each kind of target comes from: flags, variables or an operand's number.",
    byName(TARGET_KINDS, anyText),
  ),
  place: key('Where the commands that it wraps run.', oneOf(['ssh', 'pod', 'container'])),
};
export const SUBCOMMAND = {
  ...DESCRIPTION,
  action: key('Its action, unless a longer pattern matches.', oneOf(ACTIONS)),
};
export const PROGRAM = {
  names: filledList(text),
  kind: key(
    'A `client` talks to a service. A `toolchain` builds, tests or checks the project.',
    oneOf(['client', 'toolchain']),
  ),
  language: key('The language of the code that a toolchain runs.', oneOf(['javascript', 'python'])),
  syntax: key('How flags are spelt.', oneOf(['abbreviated', 'exact', 'words', 'windows'])),
  otherwise: key('The action if no pattern matches.', oneOf(ACTIONS)),
  ...DESCRIPTION,
  flagSets: key('Flags that several subcommands `include`.', v.record(anyText, flagLists)),
  ecosystem: key('The registry that `restore` and `install` draw on.', oneOf(ECOSYSTEMS)),
};

const subcommands = key(
  'By patterns of operands, separated by commas. The first that fits counts.',
  v.record(
    anyText,
    v.lazy((): Schema<Subcommand> => POLICY_SUBCOMMAND),
  ),
);
export const POLICY_SUBCOMMAND: Schema<Subcommand> = object({ ...SUBCOMMAND, subcommands });

const program = object({
  ...PROGRAM,
  subcommands,
  otherFlags: key('States that every flag that writes, runs or sends something is listed.', oneOf(['harmless'])),
  examples: key('Command lines, each with the action that it must get.', v.record(anyText, oneOf(ACTIONS))),
});

/** Whoever can alter a feed on its way can withdraw any record. */
const FEED = /^(?:https:\/\/[^\s/@]+|http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?)\/\S*$/;
const feed = v.pipe(anyText, v.regex(FEED, expected('an https URL, or an http URL on loopback, with no user name')));

function wholeNumber(least: number, most: number): Schema<number> {
  const message = expected(`a whole number from ${least} to ${most}`);
  return v.pipe(v.number(message), v.integer(message), v.minValue(least, message), v.maxValue(most, message));
}

/** A key or a prompt crosses a network only under TLS. */
const ENDPOINT = /^(?:https:\/\/[\w.-]+|http:\/\/(?:localhost|127\.0\.0\.1|\[::1\]))(?::\d+)?(?:\/[^\s?#]*)?$/;
const judging = {
  threshold: key('A severity over this blocks. The default is 50.', wholeNumber(0, 99)),
  environment: key('In prose: the hosts, accounts and services that are yours, and those that are sensitive.', anyText),
  guidance: key('In prose: what else to block or to let through.', anyText),
  // Hosts give the hook 30 seconds.
  timeoutSeconds: key('The time for one verdict. The default is 20.', wholeNumber(1, 25)),
  maxPromptCharacters: key('The size of the records in a prompt. The default is 100000.', wholeNumber(4000, 1_000_000)),
};
const filterModel = key('A cheaper model for stage 1.', text);
const api = {
  model: text,
  filterModel,
  url: key(
    'The base URL of the API.',
    v.pipe(text, v.regex(ENDPOINT, expected('an https URL, or an http URL on loopback'))),
  ),
  keyFile: key('A file that holds the API key. Agents cannot read it.', text),
  keyVariable: key(
    'The name of a variable that holds the API key. A hook that `install` sets up for one user sees none.',
    v.pipe(text, v.regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable, and not the key itself')),
  ),
  ...judging,
};
const cli = {
  model: v.optional(text),
  filterModel,
  program: key('Its path, if it is not found by name.', text),
  ...judging,
};
const BACKENDS = [
  object({ backend: v.literal('none') }),
  object({ backend: v.literal('anthropic'), ...api }),
  object({ backend: v.literal('openai'), ...api }),
  object({ backend: v.literal('claude'), ...cli }),
  object({ backend: v.literal('codex'), ...cli }),
  object({ backend: v.literal('command'), command: filledList(anyText), ...judging }),
] as const;
const classifier = v.variant('backend', BACKENDS, ({ input, received, path }) => {
  if (!path) return `expected an object such as { "backend": "claude" }, but found ${received}`;
  const names = BACKENDS.map(({ entries }) => entries.backend.literal);
  return `${input === undefined ? 'it is missing' : `${received} is not known`}; ${suggest(typed(input), names)}`;
});

const approvals = object({
  blocks: key("What a model's block is: a deny, or a prompt.", oneOf(['deny', 'ask'])),
  // Hosts give the hook 30 seconds.
  waitSeconds: key('How long the hook waits for `gatehouse approve` when nobody can be asked.', wholeNumber(0, 20)),
  validMinutes: key('How long an approval or a rejection holds.', wholeNumber(1, 24 * 60)),
});

/** The message leaves out what was found: such a URL is a password. */
const alertUrl = v.pipe(
  text,
  v.regex(FEED, 'expected an https URL, or an http URL on loopback, with a path and no user name'),
);
const events = key('The events that it takes. By default, all.', filledList(oneOf(ALERT_EVENTS)));
export const channel = v.variant(
  'type',
  [
    object({ type: v.literal('desktop'), events }),
    object({ type: v.picklist(['webhook', 'slack', 'ntfy']), url: alertUrl, events }),
    object({ type: v.literal('command'), command: filledList(anyText), events }),
  ],
  expected('a "type" of "desktop", "webhook", "slack", "ntfy" or "command"'),
);
export type AlertChannel = v.InferOutput<typeof channel>;

const SANDBOX_HOST = /^(?:(?:\*\.[\w-]+\.)?[\w-]+(?:\.[\w-]+)*|\[[\dA-Fa-f:]+\])(?::\d{1,5})?$/;
const sandboxHost = v.pipe(
  anyText,
  v.regex(
    SANDBOX_HOST,
    expected('a host such as example.com, *.example.com or localhost:5432, without scheme or path'),
  ),
);

const targetName = v.pipe(
  text,
  v.regex(/^(?!.*:\/\/)/, 'expected a name such as db.example.com or *.example.com, and not a URL'),
);
const targetLists = v.entriesFromList(
  Object.values(TARGET_LISTS),
  key('Names, in which `*` is any text.', list(targetName)),
);
const production = object({
  ...targetLists,
  except: key('Targets that are not production, whatever their names.', object(targetLists)),
});

export const POLICY_FILE = object({
  $schema: key('Where an editor finds this schema.', anyText),
  deny: key('Never allowed. A deny in any scope wins.', rules),
  ask: key('Always put to a person.', rules),
  allow: key('Allowed, unless the floor, a deny rule or an ask rule comes first.', rules),
  softAllow: key('Allowed where the gate has no opinion. Unlike `allow`, it lifts no ask.', rules),
  disable: key('Ids of built-in rules to switch off. The floor has no switch.', list(builtinId)),
  unknown: key('What becomes of a call on which the gate has no opinion.', oneOf(['pass', 'ask'])),
  restrictOnly: key('Never answer `allow`, so that the host decides on all that the gate does not stop.', yesOrNo),
  protectedBranches: key('More names or globs of branches that only a person pushes to.', list(text)),
  workspaces: key('More folders that count as the workspace.', list(text)),
  notSecret: key('Files that look like credentials and are not.', list(text)),
  production: key('The targets that are production, besides those that are named so.', production),
  programs: key('Descriptions of programs. For one that the gate knows, they can only add risk.', list(program)),
  classifier: key('What rates the calls that no rule settles.', classifier),
  approvals: key('How calls are put to the person.', approvals),
  alerts: key('Where alerts go. Not read from a project policy.', list(channel)),
  remoteAnswers: key('False takes no answers from a paired phone. Not read from a project policy.', yesOrNo),
  forbidModes: key("A host's modes in which every call is denied.", list(oneOf(PERMISSIVE_MODES))),
  knownBad: key(
    'The known-bad list. Not read from a project policy.',
    object({ feeds: key("What `gatehouse known-bad update` fetches, in place of OSV's bulk files.", list(feed)) }),
  ),
  undo: key(
    'What `gatehouse undo` keeps. Not read from a project policy.',
    object({
      callMiB: key(
        'The most that is saved for one call. A call that would lose more asks. 0 switches undo off.',
        wholeNumber(0, 1024),
      ),
      storeMiB: key(
        'The most that is kept in all. Routine edits go first, and real losses last.',
        wholeNumber(1, 2 ** 20),
      ),
      days: key('How long a save is kept.', wholeNumber(1, 3650)),
    }),
  ),
  sandbox: key(
    'What `gatehouse run` opens, beside what the allow rules do.',
    object({
      hosts: key('Hosts that can be reached, as `name`, `*.name` or `name:port`.', list(sandboxHost)),
      write: key(
        'Files and folders that can be written: absolute, under `~/`, or relative to the project.',
        list(text),
      ),
      read: key('Credentials that stay readable, named in the same way.', list(text)),
      env: key('Variables that are kept although their names speak of a secret.', list(text)),
    }),
  ),
  managedOnly: key('In the managed policy: ignore the user and project policies.', yesOrNo),
});

export const RULE_LISTS = ['deny', 'ask', 'allow'] as const;
export type RuleList = (typeof RULE_LISTS)[number];

/** Its entries join the allow rules. */
export const SOFT_ALLOW = 'softAllow';
/** The keys of a file that hold rules. */
export const LIST_KEYS = [...RULE_LISTS, SOFT_ALLOW] as const;
export type ListKey = (typeof LIST_KEYS)[number];

/** All of a file but its rules. */
export type PolicySettings = Omit<v.InferOutput<typeof POLICY_FILE>, ListKey>;
