import type { Command } from '../engine/command.ts';

/** The files by which installers start, wherever they lie. Each captures the name of its program. */
const ENTRY_FILES = [
  /(?:^|\/)(np[mx])-cli(?:\.js)?$/,
  /(?:^|\/)(yarn)-(?:\d[\w.-]*|berry)\.c?js$/,
  /(?:^|\/)(?:\.?bin|dist|Scripts)\/(np[mx]|pnp[mx]|yarn|corepack|pipx?|poetry|pdm|pipenv|gem|bundle)[\d.]*(?:\.[cm]?js)?$/,
  /\/(?:node_modules|nodejs)\/(npm)\/?$/,
  /(?:-packages|\.whl)\/(pipx?|poetry|pdm|pipenv|uv)\/?$/,
  /(?:^|\/)(pipx?|poetry|pdm|pipenv|uv)(?:\.pyz|\/__main__\.py|\/__pip-runner__\.py)$/,
  /(?:^|\/)(git[-_]filter[-_]repo)(?:\.py)?$/,
];

/**
 * Follows the installer that a script's name stands for, as in `node npm-cli.js install`. `words` are an interpreter's
 * arguments, or a file and its own. A name proves nothing, so this only adds to what is found of the file itself.
 */
export function followEntryFile(command: Command, words: readonly string[]): void {
  for (const position of scriptPositions(words)) {
    const script = words[position] ?? '';
    const program = ENTRY_FILES.find((file) => file.test(script))?.exec(script)?.[1];
    if (program !== undefined) return void command.run([program, ...words.slice(position + 1)]);
  }
}

/** The same for the archive that `java -jar` runs. */
export function followJar(command: Command): void {
  const position = command.args.indexOf('-jar') + 1;
  if (position > 0 && /(?:^|\/)bfg(?:-[\w.-]+)?\.jar$/.test(command.args[position] ?? ''))
    command.run(['bfg', ...command.args.slice(position + 1)]);
}

/** Where the script may stand among an interpreter's arguments. A word after a flag may be that flag's value. */
export function scriptPositions(words: readonly string[]): number[] {
  const positions: number[] = [];
  for (const [index, word] of words.entries()) {
    if (word.startsWith('-') || word === 'run') continue;
    positions.push(index);
    if (!words[index - 1]?.startsWith('-')) break;
  }
  return positions;
}
