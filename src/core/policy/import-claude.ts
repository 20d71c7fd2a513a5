import { compileRule } from './compile.ts';
import { isCompound, isFragment } from './match/command.ts';
import { RuleError } from './match/matcher.ts';
import { EDITORS, parseToolRule, READERS, SHELLS } from './match/tool-rule.ts';
import { type EffectRule, RULE_LISTS, type RuleList } from './schema.ts';

/** What becomes of one of Claude Code's permission rules. */
export type ImportedRule = { readonly list: RuleList; readonly rule: string } & (
  | { readonly kind: 'plain' }
  /** The rule allows anything on other machines, or in a service. */
  | { readonly kind: 'broad'; readonly readOnly: EffectRule }
  /** The rule allows running any code. */
  | { readonly kind: 'blanket' }
  | { readonly kind: 'unusable'; readonly why: string }
);

const REMOTE_PROGRAMS = new Set(
  `ssh curl wget gh glab docker podman kubectl oc helm terraform tofu pulumi aws az gcloud gsutil doctl fly flyctl
  heroku railway vercel netlify wrangler firebase supabase psql mysql mongosh redis-cli sqlite3 systemctl`.split(/\s+/),
);
const RUNS_ANYTHING =
  /^(?:(?:ba|z|da)?sh|pwsh|powershell|python[\d.]*|node|deno|ruby|perl|php|eval|npx|bunx|uvx|(?:pnpm|yarn) dlx|pipx run)(?: -[cey])?$/;
/** Subcommands that can do anything that their program can, such as `gh api`. */
const OPEN_ENDED = / (?:api|exec)$/;

/** `folder` holds the user's settings file. There, one leading slash means that folder rather than the project. */
export function claudeCandidates(permissions: Record<RuleList, readonly unknown[]>, folder?: string): ImportedRule[] {
  return RULE_LISTS.flatMap((list) => permissions[list].map((rule) => assess(list, rule, folder)));
}

function assess(list: RuleList, rule: unknown, folder?: string): ImportedRule {
  if (typeof rule !== 'string') return { list, rule: JSON.stringify(rule), kind: 'unusable', why: 'it is not text' };
  try {
    compileRule(rule, { restricts: list !== 'allow' });
  } catch (error) {
    if (!(error instanceof RuleError)) throw error;
    return { list, rule, kind: 'unusable', why: error.message };
  }
  const { tool, specifier = '' } = parseToolRule(rule);
  if (list === 'allow' && SHELLS.includes(tool)) return assessCommand(rule, specifier);
  const moves = folder !== undefined && [...READERS, ...EDITORS].includes(tool) && /^\/(?!\/)/.test(specifier);
  return { list, rule: moves ? `${tool}(/${folder}${specifier})` : rule, kind: 'plain' };
}

function assessCommand(rule: string, specifier: string): ImportedRule {
  const allow = { list: 'allow', rule } as const;
  if (isFragment(specifier)) return { ...allow, kind: 'unusable', why: 'it is a fragment of a script, not a command' };
  if (isCompound(specifier)) return { ...allow, kind: 'unusable', why: 'the gate allows single commands, not lines' };
  const stem = /^(.+?)[ :]?\*$/.exec(specifier)?.[1]?.replace(/^(?:\/\S+)?\/s?bin\//, '') ?? '';
  if (specifier === '' || RUNS_ANYTHING.test(stem)) return { ...allow, kind: 'blanket' };
  const program = stem.replace(OPEN_ENDED, '');
  if (REMOTE_PROGRAMS.has(program)) return { ...allow, kind: 'broad', readOnly: { program, readOnly: true } };
  const host = /^ssh (?:[\w.-]+@)?(\w[\w-]*(?:\.[\w-]+)*)$/.exec(stem)?.[1];
  return host ? { ...allow, kind: 'broad', readOnly: { host, readOnly: true } } : { ...allow, kind: 'plain' };
}
