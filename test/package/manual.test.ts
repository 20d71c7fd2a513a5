import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support.ts';

const PAGES = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : []));
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, part = '']) => part);
const prose = (page: string) => read(page).replace(/```.*?```/gs, '');
const linksOf = (page: string) => found(prose(page), /\]\((?!https?:)([^)\s]+)\)/g);

function anchorsOf(page: string) {
  return found(prose(page), /^#+ (.+)$/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('the README leads to every page, and shows the console', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining([...PAGES, 'docs/console.png']));
});

test.for(['README.md', ...PAGES])('%s has no dead link, and names only scripts that exist', (page) => {
  const dead = linksOf(page).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(dead).toEqual([]);
  const { scripts } = JSON.parse(read('package.json'));
  expect(Object.keys(scripts)).toEqual(
    expect.arrayContaining(found(read(page), /npm run (bench[\w:-]*|demo|generate)/g)),
  );
});

test('no page fetches the name from a registry, where it is not ours', () => {
  const fetching =
    /\b(?:npx|bunx|dlx|(?:npm|pnpm|yarn|bun) (?:global )?(?:i|install|add|exec))(?: -\S+)* gatehouse(?![\w./-])/;
  expect(['README.md', ...PAGES].filter((page) => fetching.test(read(page)))).toEqual([]);
});
