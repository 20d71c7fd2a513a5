import type { Command } from '../../engine/command.ts';
import type { Frame } from '../../engine/frame.ts';

/** Says where a node of the syntax tree stands, so that its effects can point there. */
export type Locator = (node: { readonly pos: number; readonly end: number }) => Partial<Frame>;

/** For the call's own text. */
export const inCall: Locator = ({ pos, end }) => ({ span: { start: pos, end } });

/** For source that is the whole of the script file being followed. Other source, such as that of `eval`, has no locator. */
export function inScript({ frame }: Command, source: string): Locator | undefined {
  if (frame.fileText !== source) return undefined;
  const lines = new Uint32Array(source.length + 1);
  for (let position = 0, line = 1; position <= source.length; position++) {
    lines[position] = line;
    if (source[position] === '\n') line++;
  }
  return ({ pos }) => ({ line: lines[pos] });
}
