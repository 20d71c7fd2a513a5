import type { Role } from '../../core/effect.ts';
import { compileGlob } from '../../core/paths/glob.ts';
import { isResolved } from '../../core/text/holes.ts';
import { splitWords } from '../../core/text/words.ts';
import { once, recent } from '../../core/util/memo.ts';
import {
  CREDENTIAL_NAMES,
  HOME_FOLDERS,
  INSTALLED_GATE,
  KNOWN_PATHS,
  NOT_CREDENTIAL,
  ROOT_ALIASES,
  TEMP_FOLDERS,
  TEMPLATE,
  VITAL_FOLDERS,
} from './known-paths.ts';
import { aimsAt, fits, PathIndex, type Relation, relate, type Segments, split } from './path-index.ts';

const [IN_HOME, IN_ROOT, ANYWHERE] = [new PathIndex<Role>(), new PathIndex<Role>(), new PathIndex<Role>()];
for (const [role, list] of Object.entries(KNOWN_PATHS) as [Role, string][]) {
  for (const entry of splitWords(list)) {
    if (entry.startsWith('~/')) IN_HOME.add(entry.slice(2), role);
    else (entry.startsWith('/') ? IN_ROOT : ANYWHERE).add(entry, role);
  }
}

const NAMES = splitWords(CREDENTIAL_NAMES).flatMap(split);
const VITAL = splitWords(VITAL_FOLDERS).map(split);
const HOMES = splitWords(HOME_FOLDERS).map(split);
const ALIASES = splitWords(ROOT_ALIASES).map(split);
const TEMPS = splitWords(TEMP_FOLDERS).map((entry) => ({
  inHome: entry.startsWith('~'),
  folder: split(entry.replace('~', '')),
}));
/** Enough for a few homes. */
const HOME_CHARACTERS = 256;
const EVERYTHING = /^(?:\*+|\.\*|\?\*|\*\.\*|\.\[[!^]\.\]\*|\.\?+\*)$/;

/** The roles of a path itself. */
export const rolesOf = cachedByPath((shape, path): readonly Role[] =>
  shape
    .readings()
    .flatMap((each) => each.roles())
    .concat(INSTALLED_GATE.test(path) ? ['gate'] : []),
);
/** The roles of the known paths that would lie below a path. */
export const rolesBelow = cachedByPath((shape) => shape.readings().flatMap((each) => each.rolesBelow()));
/** `root` for a temp folder itself, or all that is in it. */
export const tempPart = cachedByPath((shape) => shape.temp());

/** What follows the home folder in a path, in lower case; `undefined` if it lies in nobody's home. */
export function namesInHome(path: string, home: string): string[] | undefined {
  return new PathShape(split(path), split(home)).inHome?.map(({ text }) => text);
}

/** An agent names the same paths again and again, so the answers are kept. */
function cachedByPath<Answer extends NonNullable<unknown>>(
  question: (shape: PathShape, path: string) => Answer,
): (path: string, home: string) => Answer {
  const inHome = recent((home) => {
    const segments = split(home);
    return recent((path) => question(new PathShape(split(path), segments), path));
  }, HOME_CHARACTERS);
  return (path, home) => inHome(home)(path);
}

/** One path, prepared for comparison with the known ones. */
class PathShape {
  private readonly segments: Segments;
  private readonly home: Segments;
  /** What follows the home folder, if the path is in one. */
  readonly inHome: Segments | undefined;

  constructor(segments: Segments, home: Segments) {
    this.segments = segments;
    this.home = home;
    const prefix = [home, ...HOMES].find((folder) => relate(segments, folder) === 'within');
    this.inHome = prefix && segments.slice(prefix.length);
  }

  /** The path itself, and what it names if it starts with an alias of the root. */
  readings(): PathShape[] {
    const alias = ALIASES.find((folder) => relate(this.segments, folder) === 'within');
    const rest = alias && this.segments.slice(alias.length);
    // Only these three lie in `/private`.
    const isAlias = alias?.length !== 1 || /^(?:etc|var|tmp)$|[*?[]/.test(rest?.[0]?.text ?? '*');
    return rest && isAlias ? [this, ...new PathShape(rest, this.home).readings()] : [this];
  }

  roles(): readonly Role[] {
    const roles = this.related('within');
    const name = this.segments.at(-1)?.text ?? '';
    const isSshConfig = this.inHome?.[0]?.text === '.ssh' && this.inHome[1]?.text.startsWith('config');
    if (isSshConfig || NOT_CREDENTIAL.test(name)) return roles.filter((role) => role !== 'credential');
    return isCredentialName(name) ? [...roles, 'credential'] : roles;
  }

  rolesBelow(): readonly Role[] {
    const whole = this.whole();
    return [...whole.related('above'), ...(whole.isVital() ? (['vital'] as const) : [])];
  }

  temp(): 'root' | 'inside' | 'none' {
    const temp = TEMPS.find(({ inHome, folder }) => {
      const own = inHome ? this.inHome : this.segments;
      return folder.every((known, index) => own?.[index] !== undefined && fits(known, own[index]));
    });
    if (!temp) return 'none';
    const whole = this.whole();
    return (temp.inHome ? whole.inHome : whole.segments)?.length === temp.folder.length ? 'root' : 'inside';
  }

  /** Treats `folder/*` as the folder itself. */
  private whole(): PathShape {
    const end = this.segments.findLastIndex(({ text }) => !EVERYTHING.test(text)) + 1;
    return end === this.segments.length ? this : new PathShape(this.segments.slice(0, end), this.home);
  }

  private isVital(): boolean {
    if (this.segments.some(({ text }) => text === '**')) return false;
    if (this.inHome?.length === 0 || relate(this.segments, this.home) === 'above') return true;
    return VITAL.some((folder) => folder.length === this.segments.length && relate(this.segments, folder));
  }

  private related(relation: Relation): Role[] {
    const fromHome = this.seenFromHome();
    const roles = (fromHome ? IN_HOME.related(fromHome, relation) : []).concat(
      IN_ROOT.related(this.segments, relation),
    );
    this.segments.forEach((segment, index) => {
      for (const { segments, value } of ANYWHERE.candidates(segment)) {
        const startsHere = segments[0] && aimsAt(segment, segments[0]) && !EVERYTHING.test(segment.text);
        if (startsHere && relate(this.segments, segments, index) === relation) roles.push(value);
      }
    });
    return roles;
  }

  /** The part of the path that is compared with what lies in a home: none of it for a folder above one, which holds it all. */
  private seenFromHome(): Segments | undefined {
    const deep = this.segments.findIndex(({ text }) => text === '**');
    const fixed = deep < 0 ? this.segments : this.segments.slice(0, deep);
    if (relate(fixed, this.home) === 'above') return deep < 0 ? [] : this.segments.slice(deep);
    // A folder that cannot be told may be the home, if a settings folder follows it.
    const rest = this.segments.slice(this.segments.findLastIndex(({ text }) => !isResolved(text)) + 1);
    const mayFollowHome = rest.length < this.segments.length && rest.length > 1 && rest[0]?.text.startsWith('.');
    return mayFollowHome ? rest : this.inHome;
  }
}

const namesWithRole = once(() => {
  const anywhere = ANYWHERE.candidates(undefined).flatMap(({ segments }) => segments.slice(0, 1));
  const names = [...NAMES, ...anywhere, ...split('gatehouse')];
  return {
    exact: new Set(names.map(({ text }) => text)),
    patterns: [...new Set(names.filter(({ ends }) => ends).map(({ text }) => text))].map((text) => compileGlob(text)),
  };
});

/** Whether a name can give a path a role in a folder that leads to no known path. Quick enough for every file of a large tree. */
export function mayGiveRole(name: string): boolean {
  const { exact, patterns } = namesWithRole();
  const lower = name.toLowerCase();
  return exact.has(lower) || patterns.some(({ test }) => test(lower));
}

export const isCredentialName = recent((name) => {
  const [segment] = split(name);
  const isListed = segment !== undefined && NAMES.some((known) => aimsAt(segment, known));
  return isListed && !NOT_CREDENTIAL.test(name) && !TEMPLATE.test(name);
});
