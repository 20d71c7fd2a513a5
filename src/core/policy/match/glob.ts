import { compileGlob, type Glob } from '../../paths/glob.ts';
import { isLiteral } from '../../text/holes.ts';
import { couldMatch } from '../../text/wildcard.ts';

/** One name of a path. In an open name, glob characters and holes stand for text that is not known. */
export interface Name {
  readonly text: string;
  readonly open: boolean;
}

export function hasGlob(text: string): boolean {
  return /[*?[]/.test(text);
}

/** Tests one name against a gitignore-style glob: `*`, `?`, `[a-z]`, and `\` before any of them. */
export function globName(glob: string): (name: Name) => boolean {
  return nameTest(compileGlob(glob, 'gitignore'));
}

export function exactName(name: string): (name: Name) => boolean {
  const pattern = Array.from(name, (wanted) => (character: string) => character === wanted);
  return nameTest({ pattern, test: (text) => text === name });
}

function nameTest({ pattern, test }: Glob): (name: Name) => boolean {
  const isUnknown = (character: string): boolean => character === '*' || character === '?' || !isLiteral(character);
  return ({ text, open }) => test(text) || (open && couldMatch(pattern, text.replace(/\[[^[\]]*\]/g, '?'), isUnknown));
}
