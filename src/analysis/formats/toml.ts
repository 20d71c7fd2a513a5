import { parse, type TomlTable } from 'smol-toml';
import { withoutEscapedHoles } from '../../core/text/holes.ts';

/** Throws an error that names the cause. */
export function parseToml(text: string): TomlTable {
  return parse(withoutEscapedHoles(text));
}
