/**
 * Documentation and registry sites. None lets a stranger read its request log, so a GET cannot carry data to an
 * attacker. That is why shared hosting (`*.github.io`, `*.readthedocs.io`, `*.vercel.app`) is absent.
 */
const WELL_KNOWN = new Set(
  `github.com api.github.com raw.githubusercontent.com codeload.github.com docs.github.com cli.github.com
  gitlab.com docs.gitlab.com git-scm.com
  npmjs.com registry.npmjs.org docs.npmjs.com registry.yarnpkg.com yarnpkg.com pnpm.io jsr.io
  nodejs.org bun.sh bun.com deno.com docs.deno.com typescriptlang.org developer.mozilla.org web.dev developer.chrome.com
  react.dev nextjs.org vuejs.org angular.dev svelte.dev vite.dev vitest.dev jestjs.io playwright.dev eslint.org
  prettier.io biomejs.dev tailwindcss.com expressjs.com docs.astro.build
  pypi.org files.pythonhosted.org python.org docs.python.org peps.python.org packaging.python.org docs.astral.sh
  docs.djangoproject.com fastapi.tiangolo.com flask.palletsprojects.com docs.pytest.org numpy.org pandas.pydata.org
  go.dev pkg.go.dev golang.org sum.golang.org
  crates.io index.crates.io static.crates.io docs.rs rust-lang.org doc.rust-lang.org
  rubygems.org ruby-lang.org docs.ruby-lang.org guides.rubyonrails.org php.net packagist.org laravel.com hex.pm hexdocs.pm
  repo1.maven.org repo.maven.apache.org central.sonatype.com docs.gradle.org docs.oracle.com kotlinlang.org docs.spring.io
  nuget.org api.nuget.org learn.microsoft.com docs.microsoft.com code.visualstudio.com
  developer.apple.com swift.org docs.swift.org developer.android.com pub.dev docs.flutter.dev en.cppreference.com
  docs.aws.amazon.com cloud.google.com developers.google.com developers.cloudflare.com
  kubernetes.io helm.sh docs.docker.com hub.docker.com developer.hashicorp.com registry.terraform.io formulae.brew.sh
  postgresql.org dev.mysql.com sqlite.org redis.io graphql.org
  docs.anthropic.com docs.claude.com code.claude.com platform.claude.com platform.openai.com developers.openai.com
  modelcontextprotocol.io
  man7.org gnu.org rfc-editor.org datatracker.ietf.org w3.org json-schema.org stackoverflow.com en.wikipedia.org`.split(
    /\s+/,
  ),
);

export function isWellKnownHost(host: string): boolean {
  return WELL_KNOWN.has(host.replace(/^www\./, ''));
}
