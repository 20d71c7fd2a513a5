import defer * as yaml from 'yaml';
import { LIMITS } from '../../core/limits.ts';
import { withoutEscapedHoles } from '../../core/text/holes.ts';
import { Exhausted } from '../engine/budget.ts';

const MAX_DEPTH = 100;
const MAX_ERRORS = 100;

/** Throws an error that names the cause, which is an `Exhausted` for a text past a limit. */
export function parseYaml(text: string, { merge }: { readonly merge?: true } = {}): unknown {
  if (text.length > LIMITS.sourceBytes) throw new Exhausted('limit', 'its YAML is longer than the limit of 1 MiB');
  checkShape(text);
  const refuse = (cause: string, offset = 0): never => {
    throw new Error(`${cause} on line ${text.slice(0, offset).split('\n').length}`);
  };
  // The library would compare each key with every other, and quote a whole line for each error.
  const document = yaml.parseDocument(withoutEscapedHoles(text), {
    ...(merge && { merge }),
    logLevel: 'error',
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = document.errors;
  if (error) refuse(error.message, error.pos[0]);
  yaml.visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items)
        if (yaml.isScalar(key) && seen.size === seen.add(key.value).size)
          refuse('Map keys must be unique', key.range?.[0]);
    },
  });
  return document.toJS();
}

/**
 * Takes no recursion. The library goes on when its stack overflows, and V8 ends the process if it then has to compile
 * a regular expression.
 */
function checkShape(text: string): void {
  const parser = new yaml.Parser();
  let [errors, tokens] = [0, 0];
  for (const lexeme of new yaml.Lexer().lex(text)) {
    for (const { type } of parser.next(lexeme)) if (type === 'error') errors++;
    if (++tokens > LIMITS.yamlTokens)
      throw new Exhausted('limit', `its YAML has more than the limit of ${LIMITS.yamlTokens} tokens`);
    if (errors > MAX_ERRORS) throw new Error('too many errors');
    if (parser.stack.length > MAX_DEPTH) throw new Error('nested too deeply');
  }
}
