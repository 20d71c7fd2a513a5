import { isRiskyName } from '../../../core/policy/risky-words/tasks.ts';
import type { Command } from '../../engine/command.ts';
import { read } from '../../files/actions.ts';
import { noteRiskyTask } from '../../tasks/unseen.ts';
import { parseOptions } from '../options.ts';
import { writeOutput } from '../outputs.ts';
import type { Program } from '../program.ts';
import { notePathsInFlags } from '../unlisted.ts';
import { helpful, toolHandler } from './tool.ts';

/** C and C++, Swift and Xcode, Dart, and Zig. */

const LOADS_CODE =
  /^-(?:wrapper|fplugin|fpass-plugin|B|specs|-specs|Xclang|fuse-ld=.*\/|-ld-path|Wl,.*(?:-plugin|-o,|-Map))|^@/;

/** Flags whose path is only searched, or is text in the program. */
const ONLY_READS = /^-(?:[DILF]|i(?:system|quote|dirafter|sysroot)|-sysroot|Wl,-rpath[,=][^,]*$|f\w+-prefix-map)/;

/** Any other word after an unlisted flag may be its value. */
const INPUT = /^-|\.(?:[chmsoa]|cc|[ch]pp|cxx|mm|so[.\d]*|dylib)$/i;

function compile(command: Command): void {
  const { args } = command;
  const loading = args.find((word) => LOADS_CODE.test(word));
  if (loading !== undefined) command.unknown(`the flag ${loading} of ${command.program}`);
  // Only these flags matter, and the rest must not be read as clusters of letters.
  const telling = args.filter((word) => !word.startsWith('-') || /^(?:-o|-M[FJ]|--output)/.test(word));
  const options = parseOptions(
    telling.map((word) => word.replace(/^-M[FJ]/, '-o')),
    { text: '-o --output' },
  );
  const isUnlisted = (word = ''): boolean => word.startsWith('-') && !ONLY_READS.test(word) && !telling.includes(word);
  notePathsInFlags(
    command,
    args.filter((word, index) => isUnlisted(word) || (isUnlisted(args[index - 1]) && !INPUT.test(word))),
  );
  for (const path of options.operands) read(command, path);
  for (const path of options.operands.filter((each) => /\.(?:c|cc|cpp|cxx|m|mm|s)$/i.test(each))) {
    command.in(path).runsProjectCode();
    if (command.fileSystem.files.pendingWrite(command.in(path).cwd))
      command.unknown(`${path}, which the call writes`, 'code');
  }
  const outputs = options.values('-o', '--output');
  for (const path of outputs.length > 0 ? outputs : ['a.out']) writeOutput(command, path);
}

const NAMES_PROGRAM =
  /\b(?=\w*CMAKE_)(?:\w*(?:COMPILER|LAUNCHER|PROGRAM|LINKER|TOOLCHAIN_FILE)|(?=\w*INCLUDE)\w+)(?::\w+)?=(?![\w+.-]*$)/;

const cmake = toolHandler({
  commands: { configure: ['--install', '--target|-t=install', '** install'], unknown: ['-E', '-P'] },
  otherwise: 'develop',
  flags: { text: '-D -G -t --target --config --preset', code: '-S --build -C --toolchain', switch: '--install' },
  outputs: '-B',
});

export const NATIVE: readonly Program[] = [
  {
    names: ['cc', 'c++', 'gcc', 'g++', 'clang', 'clang++'],
    versioned: true,
    handler: helpful(compile),
    examples: {
      allow: ['gcc -O2 -Wall -fno-common -I include main.c -o /tmp/m && /tmp/m'],
      pass: ['gcc -wrapper x a.c', 'cc /tmp/x.c', "echo 'int main;' > a.c; cc a.c"],
      ask: ['cc a.c -o/usr/bin/x'],
      deny: ['cc -E -x c .env'],
    },
  },
  {
    names: ['cmake'],
    handler(command) {
      const program = command.args.find((word) => NAMES_PROGRAM.test(word));
      if (program !== undefined) command.unknown(`the program that ${program} names`);
      const targets = parseOptions(command.args, { text: '-t --target' }).values('-t', '--target');
      for (const name of targets.filter(isRiskyName)) noteRiskyTask(command, name);
      return cmake(command);
    },
    examples: {
      allow: ['cmake -S . -B build -DX=1', 'cmake --build build -j'],
      pass: [
        'cmake -E rm -rf x',
        'cmake -DCMAKE_C_COMPILER=/tmp/x .',
        'cmake --install build',
        'cmake --build b -t install',
        'cmake --build b --target deploy',
      ],
    },
  },
];
