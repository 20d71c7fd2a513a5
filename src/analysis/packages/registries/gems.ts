import { posix } from 'node:path';
import type { PackageFiles } from '../files.ts';
import { askedBy, type PackageRequest, type RegistryReader, request, sourceRequests } from '../request.ts';

/** A Gemfile is Ruby code, so only calls with literal arguments are read. */
const DECLARATION =
  /^[^#\n]*?\b(?:gem|add_(?:runtime_|development_)?dependency)[ (]+["']([\w.-]+)["']((?:,\s*\n|[^\n#])*)/gm;

/** The file name of a gem, which may end in a platform. */
const ARCHIVE = /^(.+?)-(\d[\w.]*)(?:-|$)/;

function gem(name: string, constraint = ''): PackageRequest {
  const version = /^\s*(?:=\s*)?(\d[\w.]*)\s*$/.exec(constraint)?.[1];
  return request('rubygems', name, version ? { version } : { constraint });
}

export const GEMS: RegistryReader = {
  spec(spec) {
    if (spec.includes('://')) return sourceRequests(spec);
    const [, name, wanted] =
      (spec.endsWith('.gem') ? ARCHIVE.exec(posix.basename(spec, '.gem')) : null) ??
      /^([\w.-]+)[:@\s]*(.*)$/s.exec(spec) ??
      [];
    return name ? [gem(name, wanted)] : [];
  },

  project({ folder, file }, files) {
    const root = files.nearest(folder, 'Gemfile', 'Gemfile.lock', 'gems.rb') ?? folder;
    const manifest = file ?? posix.join(root, files.exists(posix.join(root, 'gems.rb')) ? 'gems.rb' : 'Gemfile');
    const lock = manifest.endsWith('/gems.rb') ? manifest.replace(/rb$/, 'locked') : `${manifest}.lock`;
    const home = posix.dirname(manifest);
    const gemspecs = files.names(home, 'file').filter((name) => name.endsWith('.gemspec'));
    const manifests = [manifest, ...gemspecs.map((name) => posix.join(home, name))];
    return {
      declared: manifests.flatMap((path) => dependencies(path, files)),
      lock: { file: lock, pins: pins(files.text(lock)) },
    };
  },
};

function dependencies(path: string, files: PackageFiles): PackageRequest[] {
  const requests = [...files.text(path).matchAll(DECLARATION)].flatMap(([, name = '', rest = '']) => {
    const [, option, source = ''] = /\b(git|github|path)(?::|\s*=>)\s*["']([^"']+)/.exec(rest) ?? [];
    if (option) return option === 'path' ? [] : sourceRequests(option === 'git' ? source : `github:${source}`);
    const clauses = [...rest.matchAll(/[,[]\s*["']([<>=!~\s]*\d[\w.]*)["']/g)].map(([, clause]) => clause);
    return [gem(name, clauses.join(','))];
  });
  return askedBy(path, requests);
}

/** Pins are indented by four spaces, and may end in a platform. */
function pins(lock: string): PackageRequest[] {
  return lock.split(/^(?=[A-Z])/m).flatMap((section) => {
    if (section.startsWith('GIT')) return sourceRequests(/remote: (\S+)/.exec(section)?.[1] ?? '');
    if (!section.startsWith('GEM')) return [];
    return [...section.matchAll(/^ {4}(\S+) \(([^-)]+)/gm)].map(([, name = '', version]) => gem(name, version));
  });
}
