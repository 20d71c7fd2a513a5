import { type Certainty, certaintyOf, isSecretFile } from '../../core/secrets/names.ts';
import { quoted } from '../../core/text/words.ts';
import { listIn } from '../../core/util/memo.ts';
import type { Secret } from './candidates.ts';
import { VALUE_FIELD } from './prefilter.ts';
import { searchText } from './search.ts';
import { canBeSecret } from './values.ts';

/** Secrets in the input of a tool, by the names of its fields and by what stands beside them. */

const LABELS = [
  'name',
  'Name',
  'key',
  'Key',
  'ParameterKey',
  'label',
  'variable',
  'element',
  'selector',
  'field',
  'id',
  'type',
  'placeholder',
];
const FILES = ['path', 'file_path', 'filePath', 'file', 'filename'];
const LONGEST_LABEL = 1000;
/** Fields beside a secret that say whose it is and what it is for. */
const ACCOUNT = /user|name|email|host|server|url|type|method|scheme|provider|region|scope|id$/i;
const MOST_ARGUMENTS = 1000;
const LONGEST_ARGUMENT = 1000;

/** Whether the whole of a field is a secret. `path` holds the tool's name, and then those of the fields around it. */
export function isSecretField(parts: object, key: string | number, path: readonly string[]): boolean {
  const item: unknown = Reflect.get(parts, key);
  const certainty = (typeof item === 'string' || typeof item === 'number') && fieldCertainty(parts, key, path);
  const value = String(item).trim();
  return !!certainty && !/^\$\{?[A-Z_][A-Z\d_]*\}?$/.test(value) && canBeSecret(value, certainty);
}

function fieldCertainty(
  parts: object,
  key: string | number,
  [tool = '', ...names]: readonly string[],
): Certainty | undefined {
  const outer = names.map(certaintyOf).findLast(Boolean);
  if (typeof key === 'number') return certaintyOf(names.at(-1) ?? '');
  if (names.at(-1) === 'stringData') return 'sure';
  const isStore = /secret|password|credential/i.test(tool.split('__').at(-1) ?? '');
  if (!VALUE_FIELD.test(key))
    return (
      certaintyOf(key === 'pass' ? 'password' : key) ??
      ((outer || (isStore && names.length > 0)) && !ACCOUNT.test(key) ? 'maybe' : undefined)
    );
  const beside = (keys: readonly string[]): string[] =>
    keys
      .map((each) => Reflect.get(parts, each))
      .filter((text) => typeof text === 'string' && text.length < LONGEST_LABEL);
  if (isStore || beside(FILES).some(isSecretFile)) return 'sure';
  const labels = beside(LABELS).map((label) => certaintyOf(label.replace(/\W?(?:input|field|text ?box)\W?$/i, '')));
  return labels.includes('sure') ? 'sure' : (certaintyOf(key) ?? outer ?? labels.find(Boolean));
}

/** The secrets in a list that is read as the arguments of `program`, or as a whole command, by the index of each word. */
export function secretsInArguments(list: readonly unknown[], program: unknown): ReadonlyMap<number, Secret[]> {
  // A quote of the other kind keeps the offsets. Each word is also searched on its own.
  const spell = (word: unknown): string =>
    quoted(typeof word === 'string' && word.length < LONGEST_ARGUMENT ? word.replaceAll("'", '"') : '');
  let line = typeof program === 'string' ? spell(program) : '';
  const starts = list.slice(0, MOST_ARGUMENTS).map((word) => {
    const start = line.length + " '".length;
    line += ` ${spell(word)}`;
    return start;
  });
  const found = new Map<number, Secret[]>();
  for (const secret of searchText(line)) {
    for (const { start, end } of secret.spans) {
      const index = starts.findLastIndex((each) => each <= start);
      const offset = starts[index] ?? 0;
      const isWithin = end - offset <= String(list[index]).length;
      if (index >= 0 && isWithin)
        listIn(found, index, { ...secret, spans: [{ start: start - offset, end: end - offset }] });
    }
  }
  return found;
}
