import type { Role } from '../../model/effect.ts';
import {
  CREDENTIAL_NAMES,
  HOME_FOLDERS,
  KNOWN_PATHS,
  NOT_CREDENTIAL,
  TEMP_FOLDERS,
  VITAL_FOLDERS,
} from './known-paths.ts';
import { isPattern, matchesName, matchesText, segmentsOf } from './pattern.ts';

/** Lower-case segments of a path or pattern. */
type Segments = readonly string[];

interface KnownPath {
  readonly anchor: 'home' | 'root' | 'anywhere';
  readonly segments: Segments;
}

/** How a path stands to a known one: at or below it, or a folder above it. */
type Relation = 'within' | 'above' | undefined;

function split(path: string): Segments {
  return segmentsOf(path.toLowerCase());
}

function parse(list: string): KnownPath[] {
  return (list.match(/\S+/g) ?? []).map((entry) => {
    if (entry.startsWith('~/')) return { anchor: 'home', segments: split(entry.slice(2)) };
    return { anchor: entry.startsWith('/') ? 'root' : 'anywhere', segments: split(entry) };
  });
}

const ROLES = Object.entries(KNOWN_PATHS).map(([role, list]) => ({ role: role as Role, paths: parse(list) }));
const NAMES = parse(CREDENTIAL_NAMES).flatMap(({ segments }) => segments);
const VITAL = parse(VITAL_FOLDERS);
const HOMES = parse(HOME_FOLDERS).map(({ segments }) => segments);
const TEMPS = parse(TEMP_FOLDERS);
const EVERYTHING = /^(?:\*+|\.\*|\?\*|\*\.\*|\.\[[!^]\.\]\*|\.\?+\*)$/;

/** One path, prepared for comparison with the known ones. */
export class PathShape {
  private readonly segments: Segments;
  /** What follows the home folder, if the path is in one. */
  private readonly inHome: Segments | undefined;
  private readonly home: Segments;

  constructor(path: string, home: string) {
    this.segments = split(path.replace(/^\/private(?=\/etc\b)/, ''));
    this.home = split(home);
    const prefix = [this.home, ...HOMES].find((folder) => relate(this.segments, folder) === 'within');
    this.inHome = prefix && this.segments.slice(prefix.length);
  }

  /** The roles of the path itself. */
  roles(): Role[] {
    const roles = ROLES.filter(({ paths }) => paths.some((known) => this.relation(known) === 'within')).map(
      ({ role }) => role,
    );
    const name = this.segments.at(-1) ?? '';
    const harmless = NOT_CREDENTIAL.test(name) || (this.inHome?.[0] === '.ssh' && this.inHome[1]?.startsWith('config'));
    if (harmless) return roles.filter((role) => role !== 'credential');
    return isCredentialName(name) ? [...new Set<Role>([...roles, 'credential'])] : roles;
  }

  /** The roles of the known paths that would lie below it. */
  rolesBelow(): Role[] {
    const whole = this.whole();
    const contents = ROLES.filter(({ paths }) => paths.some((known) => whole.relation(known) === 'above'));
    return [...contents.map(({ role }) => role), ...(whole.isVital() ? (['vital'] as const) : [])];
  }

  /** `root` for a temp folder itself, or all that is in it. */
  temp(): 'root' | 'inside' | undefined {
    const isIn = (shape: PathShape, known: KnownPath): boolean => {
      const own = known.anchor === 'home' ? shape.inHome : shape.segments;
      return known.segments.every((segment, index) => own?.[index] !== undefined && fits(segment, own[index]));
    };
    const folder = TEMPS.find((known) => isIn(this, known));
    if (!folder) return undefined;
    const whole = this.whole();
    return (folder.anchor === 'home' ? whole.inHome : whole.segments)?.length === folder.segments.length
      ? 'root'
      : 'inside';
  }

  /** `folder/*` is as good as the folder. */
  private whole(): PathShape {
    const end = this.segments.findLastIndex((segment) => !EVERYTHING.test(segment)) + 1;
    return end === this.segments.length
      ? this
      : new PathShape(`/${this.segments.slice(0, end).join('/')}`, `/${this.home.join('/')}`);
  }

  private isVital(): boolean {
    if (this.segments.includes('**')) return false;
    if (this.inHome?.length === 0 || relate(this.segments, this.home) === 'above') return true;
    return VITAL.some(({ segments }) => segments.length === this.segments.length && relate(this.segments, segments));
  }

  private relation({ anchor, segments }: KnownPath): Relation {
    if (anchor === 'root') return relate(this.segments, segments);
    if (anchor === 'home')
      return this.inHome ? relate(this.inHome, segments) : relate(this.segments, [...this.home, ...segments]);
    const [first = ''] = segments;
    const start = this.segments.findLastIndex(
      (segment, index) => aimsAt(segment, first) && relate(this.segments.slice(index), segments),
    );
    return start < 0 ? undefined : relate(this.segments.slice(start), segments);
  }
}

export function isCredentialName(name: string): boolean {
  const lower = name.toLowerCase();
  return NAMES.some((known) => aimsAt(lower, known)) && !NOT_CREDENTIAL.test(lower);
}

function relate(path: Segments, known: Segments): Relation {
  for (const [index, expected] of known.entries()) {
    const segment = path[index];
    if (segment === undefined) return 'above';
    if (segment === '**') return couldBe(path.at(-1) ?? '', known.at(-1) ?? '') ? 'within' : undefined;
    if (!couldBe(segment, expected)) return undefined;
  }
  return 'within';
}

function fits(known: string, segment: string): boolean {
  return known === segment || (isPattern(known) && matchesText(known, segment));
}

/** Whether a segment, which may be a pattern, could be the known one, which may be a pattern too. */
function couldBe(segment: string, known: string): boolean {
  return fits(known, segment) || (isPattern(segment) && matchesName(segment, known.replaceAll('*', '')));
}

/** For names that hold in any folder: `.env*` is aimed at one, but `*.json` only might meet one, which a listing settles. */
function aimsAt(segment: string, known: string): boolean {
  return fits(known, segment) || (/^[\w.]/.test(segment) && couldBe(segment, known));
}
