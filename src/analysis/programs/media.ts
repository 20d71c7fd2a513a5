import { TOKEN } from '../../core/text/holes.ts';
import { read, write } from '../files/actions.ts';
import type { Line, LineHandlers } from './program.ts';
import { noteUnaccounted } from './values.ts';

/** Media and PDF tools, in whose file names and filters a word can stand for a command, a server or another file. */

/** `|command`, `%pipe%command`, `@list`, `protocol:rest`, or a script of ImageMagick. */
const SPECIAL_FILE = /^(?:\||@|%[a-z]+%|[a-z][\w+,-]+:)|\.(?:msl|mvg)$/i;
const PLAIN_SPECIAL = /^(?:(?:xc|canvas|gradient|label|caption):[^@]*|(?:info|null|png|txt):-?|pipe:[01]?)$/;
const PLAIN_OPERATOR = /^\+(?:repage|append|adjoin|antialias|dither|swap|clone|delete|profile)$/;
const PLAIN_FORMAT =
  /^(?:mp[34]|mov|matroska|webm|avi|gif|apng|webp|wav|flac|ogg|adts|mpegts|image2(?:pipe)?|rawvideo|[sf]\d+le|null|lavfi)$/;
/** Filters that open no file and load no code. */
const PLAIN_FILTER =
  /^(?:a?(?:format|trim|setpts|fade|split|select|reverse|null(?:src)?|loop)|scale|fps|crop|a?pad|[hv](?:flip|stack)|transpose|rotate|overlay|concat|tile|thumbnail|palette(?:gen|use)|set[sd]ar|eq|hue|(?:box|g)blur|unsharp|yadif|xfade|drawbox|volume(?:detect)?|loudnorm|silence(?:detect|remove)|a(?:tempo|resample|mix|delay)|(?:high|low)pass|testsrc2?|color|sine)$/;
/** In the name of an output, it stands for the number of each page or frame. */
const PAGE_NUMBER = /%\d*d/;
/** `/name=path` takes an option's value from a file. */
const LOADED_OPTION = /\/\w+'?=/;

function files({ command, whole }: Pick<Line, 'command' | 'whole'>): void {
  const names = [...whole.operands, ...whole.values('-i', '-o', '-sOutputFile', '-fill', '-stroke', '-tile')];
  noteUnaccounted(
    command,
    names.filter((name) => SPECIAL_FILE.test(name) && !PLAIN_SPECIAL.test(name)),
  );
  const output = whole.value('-o', '-sOutputFile') ?? whole.operands.at(-1) ?? '';
  if (PAGE_NUMBER.test(output)) write(command, output.replace(PAGE_NUMBER, TOKEN));
}

/** `@file` stands for a file's text wherever text is taken, and `+write` is a flag. */
function magick({ command, whole }: Line): void {
  files({ command, whole });
  const isSpecial = (word: string): boolean =>
    /^\+[a-z]/i.test(word) ? !PLAIN_OPERATOR.test(word) : /^\s*@|%\[(?:filename|fx):/.test(word);
  noteUnaccounted(command, command.args.filter(isSpecial));
}

function ffmpeg({ command, whole }: Line): void {
  files({ command, whole });
  const formats = whole.values('-f');
  const sources = formats.includes('lavfi') ? whole.values('-i').filter((input) => !/^[\w/-]+\.\w+$/.test(input)) : [];
  const graphs = [...sources, ...whole.values('-vf', '-af', '-filter:v', '-filter:a', '-filter_complex', '-lavfi')];
  const filters = graphs.flatMap((graph) => graph.replace(/\[[\w:]*\]|\\./g, '').split(/[,;]/));
  noteUnaccounted(command, [
    ...formats.filter((format) => !PLAIN_FORMAT.test(format)),
    ...filters.filter((filter) => !PLAIN_FILTER.test(filter.replace(/=.*/s, '').trim()) || LOADED_OPTION.test(filter)),
  ]);
}

/** A tag with a value, as in `-Title=a` or `-all=`, is written to every file. */
function exiftool({ command, whole }: Line): void {
  files({ command, whole });
  if (!whole.flags.some(({ role, value }) => role !== 'text' && value !== undefined)) return;
  for (const path of whole.operands) write(command, path, { mode: 'edit' });
}

/** Without an output file, it writes one beside the input. */
function pdftotext({ command, whole }: Line): void {
  files({ command, whole });
  const { operands } = whole;
  if (operands.length === 1 && operands[0] !== '-') write(command, `${operands[0]?.replace(/\.pdf$/i, '')}.txt`);
}

/** The files between `--pages` and `--` are read. Of the others, the first is the input, and the second the output. */
function qpdf({ command, whole }: Line): void {
  files({ command, whole });
  const from = whole.flags.find(({ name }) => name === '--pages')?.position ?? 0;
  const count = whole.has('--pages') ? (whole.separator ?? from) - from : 0;
  const others = whole.operands.toSpliced(from, count);
  const inputs = whole.has('--empty') ? [] : others.splice(0, 1);
  noteUnaccounted(
    command,
    others.filter((word) => /^-./.test(word)),
  );
  const pages = whole.operands.slice(from, from + count).filter((word) => !/^(?:\.|[\drz,-]+)$/.test(word));
  for (const path of [...inputs, ...pages]) read(command, path);
  for (const path of whole.has('--replace-input') ? inputs : others) if (path !== '-') write(command, path);
}

export const MEDIA: LineHandlers = { files, magick, ffmpeg, exiftool, pdftotext, qpdf };
