import { derivedFrom } from '../../../core/text/holes.ts';
import { read } from '../../files/actions.ts';
import { request } from '../../servers/requests.ts';
import type { Line } from '../program.ts';

/** For flags that take files or URLs, several at once and each perhaps after `KEY=`. */
export function manifests(...flags: readonly string[]): (line: Line) => string {
  return ({ command, whole }) => {
    const sources = whole.values(...flags).flatMap((value) => value.split(','));
    const texts = sources.map((source) =>
      source.includes('://') ? request(command, { url: source }) : read(command, source.replace(/^[\w.-]+=/, '')),
    );
    return derivedFrom(command.stdin, ...texts);
  };
}
