import type { ServiceAction } from '../../effect.ts';

/** What the name of an MCP tool says that it does. The server chooses the name, so it can stop a call but never allow one. */

export type Intent = ServiceAction | 'unknown';

/** From the least to the most severe. */
const SEVERITY: readonly Intent[] = ['read', 'unknown', 'change', 'destroy', 'publish', 'merge', 'deploy', 'drop'];

const VERBS: readonly (readonly [Intent, RegExp])[] = [
  ['read', /^(?:get|list|read|search|find|describe|show|view|fetch|inspect|count|lookup|retrieve|grep|glob|stat)$/],
  [
    'change',
    /^(?:create|add|update|edit|write|set|put|patch|post|send|insert|upsert|append|replace|modify|move|rename|copy|upload|save|push|apply|close|cancel|approve|assign|archive|start|stop|restart|enable|disable|mark|submit|reply|import|restore|rotate|grant|scale|resize|reboot|reload|migrate|seed|sync|trigger)$/,
  ],
  [
    'destroy',
    /^(?:delete|del|remove|rm|destroy|purge|wipe|erase|terminate|prune|reset|flush|clear|revoke|drop|truncate|unpublish|teardown|uninstall|trash|flushall|flushdb)$/,
  ],
  ['deploy', /^(?:deploy|redeploy|promote|rollback)$/],
  ['publish', /^publish$/],
  ['merge', /^merge$/],
];

/** Verbs that are nouns when they follow `get`, as in `get_deploy_logs`. */
const ALSO_NOUN = /^(?:deploy|merge|publish|rollback|post|patch|import|archive|reply|upload|scale|sync|trigger|seed)$/;
const DATABASE = /^(?:databases?|db|tables?|schemas?|collections?|keyspace)$/;
const EASILY_RESTORED =
  /^(?:labels?|reactions?|assignees?|reviewers?|breakpoints?|console|selection|highlights?|filters?|drag)$/;

/** The words of a name in snake, kebab or camel case. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g) ?? []).map((word) => word.toLowerCase());
}

export function mostSevere(intents: readonly Intent[]): Intent {
  return SEVERITY.findLast((intent) => intents.includes(intent)) ?? 'unknown';
}

export function intentOf(named: readonly string[]): Intent {
  const words = named
    .join(' ')
    .replace(/\baccept merge request/, 'merge')
    .replace(/\bmerge request/g, 'request')
    .replace(/\bcreate (?:deployment|deploy)$/, 'deploy')
    .replace(/\bcreate release$/, 'publish')
    .replace(/\b(?:(?:terraform|tofu|kubectl) apply|pulumi up|helm (?:install|upgrade))\b/, 'deploy')
    .split(' ');
  const intents = words.map((word) => VERBS.find(([, verbs]) => verbs.test(word))?.[0]);
  const isJoined = words.some((word) => /^(?:and|or|then)$/.test(word));
  const first = intents.findIndex((intent) => intent !== undefined);
  const isNoun = (word: string, index: number): boolean => !isJoined && index > first && ALSO_NOUN.test(word);
  const runs = words.slice(0, isJoined ? undefined : first).some((word) => /^(?:run|exec|execute|call)$/.test(word));
  const verbs = intents.flatMap((intent, index) => (intent && !isNoun(words[index] ?? '', index) ? [intent] : []));
  const intent = mostSevere(runs || isJoined ? [...verbs, 'unknown'] : verbs);
  if (intent !== 'destroy') return intent;
  if (words.some((word) => EASILY_RESTORED.test(word))) return 'change';
  return DATABASE.test(words.at(-1) ?? '') ? 'drop' : 'destroy';
}
