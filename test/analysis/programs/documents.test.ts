import { expect, test } from 'vitest';
import { verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const PAPER = '\\usepackage{journal}\n\\input{\\figures/a}\n';

test.each([
  ['allow', 'main.tex', `${PAPER}More words.\n`],
  ['pass', 'main.tex', `${PAPER}\\immediate\\write18{ls}\n`],
  ['pass', 'journal.sty', '\\makeatletter\n\\directlua{a()}\n'],
  ['deny', 'main.tex', `${PAPER}\\input{.env}\n`],
])('only the new lines of a document count as the agent’s: %s after a change of %s to %j', (decision, file, text) => {
  const { site, write } = scratchRepository({ 'main.tex': PAPER, 'journal.sty': '\\makeatletter\n' });
  write(`project/${file}`, text);
  expect(verdictOf('pdflatex main.tex', site).decision).toBe(decision);
});
