/** Quoted text in which nothing is expanded or escaped, and redirections that cannot meet another. */
const INERT = /'[^'\\]+'|"[^"$`\\]+"| 2>(?:&1|\/dev\/null)(?=[ ;\n]|$)/g;
const PLAIN_WORDS = /^(?:[\w \t\n./,:+@%;|*-]|&&|(?<=-[\w-]*)=|(?<= )~\/)*$/;
/** Words that are programs with the same arguments in both shells, as opposed to any that a shell has built in. */
const PROGRAM =
  /^\s*(?:$|(?:cd [\w./~][^\s]*\s*$)|(?:git|gh|ls|cat|head|tail|wc|grep|rg|find|sed|sort|mkdir|npm|npx|pnpm|yarn|node|python3?|cargo|go|make)(?:\s|$))/;

/** Whether a command is so plain that Bash and zsh surely read it alike, which spares most calls a second reading. */
export function isSameInZsh(source: string): boolean {
  if (source.length > 1000) return false;
  const bare = source.replace(INERT, (text) => (text.startsWith(' ') ? '' : '%'));
  const hasPipedCd = /\|\s*cd /.test(bare);
  return (
    PLAIN_WORDS.test(bare) &&
    !/\*\*\*|cd \S*\*/.test(bare) &&
    !hasPipedCd &&
    bare.split(/[;|&\n]/).every((part) => PROGRAM.test(part))
  );
}
