import { posix } from 'node:path';
import { isLiteral } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { contentsOf, isStandardInput, read } from '../files/actions.ts';
import { originalText } from '../scripts/authorship.ts';
import type { Line, LineHandlers } from './program.ts';
import { noteUnaccounted } from './values.ts';

/** A document can take in other files and run code, so typesetting it is judged by its text too. */

/** The first group of each is a file that becomes source text: in TeX, AsciiDoc, reStructuredText, Org and Typst. */
const INCLUDES = [
  /\\(?:\w*input(?!enc)\w*|include|subfile|usepackage|documentclass)\b\*?(?:\[[^\]]{0,300}\])?\s*(\{[^}]{0,300}\}(?:\{[^}]{0,300}\})?|\S*)/gi,
  /(?:include::|:file:|#\+include:|#include |#import ) *([^\s[]+)/gi,
];
/** The same for files that are only copied into the output: images, data, styles and bibliographies. */
const EMBEDS = [
  /\\(?:include(?:graphics|pdf|svg)|bibliography|addbibresource|embedfile|attachfile)\*?(?:\[[^\]]{0,300}\])?(\{[^}]{0,300}\})/g,
  /(?:!\[[^\]]{0,300}\]\(|\bsrc=|\b(?:image|figure)::|\b(?:bibliography|csl|css|cover-image|stylesheet|(?:styles|images|docinfo|icons|out)dir)[:=]) *([^\s)[>]+)/g,
];
const TYPST_EMBEDS = /\b(?:read|image|json|yaml|toml|csv|xml|cbor|bibliography)\(\s*([^,)]*)/g;
/** With these, TeX runs programs, opens files or spells commands in ways that a search cannot follow. */
const TEX_CODE =
  /\\(?:directlua|latelua|lua[a-z]+|write18|ShellEscape|open(?:in|out)|(?:pdf)?filedump|pdfobj|special|CatchFile\w+|(?:sub)?import|csname|catcode|scantokens|let|makeatletter|ExplSyntaxOn)(?![a-z])|luacode|\^\^\w/;
const TYPST_CODE = /\b(?:eval|plugin)\(|[=(,] *(?:std\.)?read\b(?!\()|\bread\.with\b/;
const COMPUTED = /^\||[\\#{$]|:\/\//;
const ARCHIVE = /\.(?:docx|odt|epub|pptx)$/i;
const MOST_FILES = 200;

/** The files that a text names in one way. A name that is computed is reported instead. */
function namesIn(command: Command, text: string, pattern: RegExp): string[] {
  const typed = [...text.matchAll(pattern)].map(([, each = '']) => each);
  const names = typed.flatMap((each) => each.split(/\}\{|,/)).map((name) => name.replace(/^[{"' ]+|[}"': ]+$/g, ''));
  const computed = pattern === TYPST_EMBEDS ? typed.filter((each) => !/^"[^"]*"$/.test(each)) : [];
  const [unseen] = [...computed, ...names.filter((name) => COMPUTED.test(name))];
  if (unseen !== undefined) command.unknown(`the file ${unseen} that the document takes in`, 'code');
  return names.filter((name) => name !== '' && !COMPUTED.test(name));
}

/** Reports what the texts and the files that they include take in. Names are relative to the call's folder or the file's. */
function follow(caller: Command, paths: readonly string[], given: readonly string[]): void {
  const sources = new Set(paths);
  const [embeds, code] = caller.program === 'typst' ? [[TYPST_EMBEDS], TYPST_CODE] : [EMBEDS, TEX_CODE];
  const scan = (command: Command, text: string, folder: string): void => {
    if (code.test(text) || !isLiteral(text))
      command.unknown(`all that the document of ${command.program} does`, 'code');
    const named = (pattern: RegExp): string[] =>
      namesIn(command, text, pattern).flatMap((name) => [posix.normalize(name), posix.join(folder, name)]);
    const included = INCLUDES.flatMap(named);
    for (const path of new Set([...included, ...embeds.flatMap(named)])) read(command, path);
    for (const path of included) if (sources.size <= MOST_FILES) sources.add(path);
  };
  for (const text of given) scan(caller, text, '.');
  for (const path of sources)
    for (const extension of posix.extname(path) ? ['', '.tex'] : ['', '.tex', '.sty', '.cls'])
      for (const text of contentsOf(caller, path + extension)) {
        // In what the project already had, such as a journal's style file, only definite harm counts.
        scan(caller.with({ definiteOnly: true }), text, posix.dirname(path));
        scan(caller, newLines(caller, path + extension, text), posix.dirname(path));
      }
  if (sources.size > MOST_FILES) caller.unknown(`a document of more than ${MOST_FILES} files`, 'limit');
}

function newLines(command: Command, path: string, text: string): string {
  const { real } = command.fileSystem.target(command.absolute(path));
  const old = new Set(originalText(command, real)?.split('\n'));
  return text
    .split('\n')
    .filter((line) => !old.has(line))
    .join('\n');
}

function readDocuments({ command, whole }: Line, paths: readonly string[]): void {
  const usesInput = paths.length === 0 || paths.some(isStandardInput);
  const templates = whole.flags.flatMap(({ role, value = '' }) => (role === 'read' ? value : []));
  const files = [...paths, ...templates].filter((path) => !isStandardInput(path) && !ARCHIVE.test(path));
  follow(command, files, [...command.args, ...(usesInput ? [command.stdin ?? ''] : [])]);
}

function texFiles(command: Command): string[] {
  const { files } = command.fileSystem;
  const written = files.writesBelow(command.cwd).map(([path]) => path);
  return [...(files.matches(command.absolute('*.tex')) ?? []), ...written.filter((path) => path.endsWith('.tex'))];
}

/** The output goes beside the source or into the call's folder, so both have to be the project's. */
function typeset(line: Line): void {
  const { command, options, action } = line;
  if (action !== 'develop') return;
  const named = command.program === 'typst' ? options.operands.slice(0, 1) : options.operands;
  noteUnaccounted(
    command,
    named.filter((word) => /^[\\&|]|^-$/.test(word)),
  );
  const paths = named.length > 0 ? named : texFiles(command);
  for (const path of paths) command.in(path).runsProjectCode();
  readDocuments(line, paths);
}

/** Its settings files are Perl, and a value of `-pdflatex` and the like is a command. */
function latexmk(line: Line): void {
  const { command, whole } = line;
  typeset(line);
  const settings = ['latexmkrc', '.latexmkrc'].flatMap((path) => contentsOf(command, path));
  if (settings.some((text) => /\S/.test(text.replace(/^#.*|\$\w+ *= *\d+;/gm, ''))))
    command.unknown('what latexmkrc does', 'code');
  noteUnaccounted(command, whole.values('-pdflatex', '-lualatex', '-xelatex'));
}

export const DOCUMENTS: LineHandlers = {
  typeset,
  latexmk,
  convert: (line) => readDocuments(line, line.whole.operands),
};
