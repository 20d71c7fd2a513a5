import type { TomlTable } from 'smol-toml';
import defer * as toml from 'smol-toml';
import { withoutEscapedHoles } from '../../core/text/holes.ts';

/** Throws an error that names the cause. */
export function parseToml(text: string): TomlTable {
  return toml.parse(withoutEscapedHoles(text));
}
