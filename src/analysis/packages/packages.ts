import { isRegistry, type KnownBadList, type Registry } from '../../core/artifact.ts';
import type { EffectOf } from '../../core/effect.ts';
import type { PackageFiles } from './files.ts';
import { type Hit, lookUp } from './look-up.ts';
import { CARGO } from './registries/cargo.ts';
import { GEMS } from './registries/gems.ts';
import { GO } from './registries/go.ts';
import { NPM } from './registries/npm.ts';
import { PYTHON } from './registries/python.ts';
import { type PackageRequest, type RegistryReader, sourceRequests } from './request.ts';
import { meets } from './versions/overlap.ts';

const READERS: Record<Registry, RegistryReader> = { npm: NPM, pypi: PYTHON, crates: CARGO, rubygems: GEMS, go: GO };

/** Arguments that make an installer ignore the versions in its lockfile and resolve them again. */
const UNLOCKS =
  /^(?:upd|upda|updat|update|udpate|upgrade|up|-[qv]*U[qv]*|--upgrade|--upgrade-package(?:=.*)?|-P.*|--no-package-lock|--package-lock=false|--no-lockfile|--skip-lock)$/;

export function installRequests({
  ecosystem,
  spec,
  invocation,
}: Pick<EffectOf<'install'>, 'ecosystem' | 'spec' | 'invocation'>): PackageRequest[] {
  if (isRegistry(ecosystem)) return READERS[ecosystem].spec(spec, invocation);
  return spec.includes('://') ? sourceRequests(spec) : [];
}

/**
 * The listed packages that a bare install, such as `npm install`, would bring in. `replaced` are the packages for which
 * the same command names a version.
 */
export function restoreHits(
  effect: EffectOf<'restore'>,
  replaced: readonly PackageRequest[],
  list: KnownBadList,
  files: PackageFiles,
): Hit[] {
  const { ecosystem: registry, invocation } = effect;
  if (!isRegistry(registry)) return [];
  const project = READERS[registry].project(effect, files);
  const remains = ({ name }: PackageRequest): boolean => !replaced.some((other) => other.name === name);
  const declared = project.declared.filter(remains);
  const locked = project.lock?.pins ?? [];

  // What follows `run` or `--` belongs to the program that is run.
  const end = invocation.args.findIndex((word) => word === 'run' || word === '--');
  const isUpdating = invocation.args.slice(0, end < 0 ? undefined : end).some((word) => UNLOCKS.test(word));
  const isNamed = ({ name }: PackageRequest): boolean => invocation.args.includes(name);
  const updatesAll = isUpdating && ![...declared, ...locked.filter(remains)].some(isNamed);
  const holds = (pin: PackageRequest): boolean => !updatesAll && !(isUpdating && isNamed(pin));

  const isSettled = ({ request, extent }: Hit): boolean =>
    extent === 'some' &&
    locked.some((pin) => pin.name === request.name && holds(pin) && meets(registry, pin.version ?? '', request));
  const badPins = lookUp(locked, list)
    .filter(({ request }) => remains(request))
    .map((hit) => ({ ...hit, request: { ...hit.request, file: project.lock?.file } }));
  const freed = badPins.flatMap(({ request }) =>
    holds(request) || declared.some(({ name }) => name === request.name) ? [] : [{ ...request, version: undefined }],
  );
  return [
    ...badPins.filter(({ request }) => holds(request)),
    ...lookUp([...declared, ...freed], list).filter((hit) => !isSettled(hit)),
  ];
}
