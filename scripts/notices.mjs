// The bundles hold other people's code, whose licences ask that their notices go with it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|copying|notice)/i;
const RULER = `\n\n${'-'.repeat(80)}\n\n`;

/** The notices of every package that one of these files belongs to. */
export function noticesOf(files) {
  const folders = files.flatMap((file) => file.replaceAll('\\', '/').match(PACKAGE_FOLDER) ?? []);
  const notices = new Set([...new Set(folders)].map(noticeOf).sort());
  return `${['The files in this folder include code of these packages.', ...notices].join(RULER)}\n`;
}

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => NOTICE_FILE.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file to ship with it.`);
  return [`${name} ${version} (${license})`, ...files.map(read)].join('\n\n');
}
