#!/bin/sh
# Installs real programs for `npm run oracle`: from Debian into the system, and with micromamba from conda-forge into
# the given folder, which every user must be able to read. It takes several gigabytes, so use a container, as root.
set -eu
folder=${1:?usage: install-programs.sh FOLDER}

debian='bubblewrap strace git
  ack adb age ansible-core asciidoctor aspell autoconf automake awscli bat bc black brotli buildah cabal-install chktex
  clang-format cloc cmake codespell colordiff composer cppcheck csvkit curl datamash dc diffstat dnsutils dos2unix doxygen
  elixir fd-find ffmpeg file flake8 fzf gh ghostscript git-lfs gnupg golang-go graphviz gron htop httpie hugo hyperfine
  imagemagick iproute2 isort jo jpegoptim jq latexmk libimage-exiftool-perl librsvg2-bin libtool libxml2-utils lsof lua5.4
  luarocks lz4 make man-db mariadb-client mediainfo mercurial meson miller mkdocs moreutils mypy ncdu net-tools ninja-build
  nix-bin ocaml-dune ocaml-nox opam openssh-client optipng p7zip-full pandoc parallel php-cli pigz pkg-config podman
  poppler-utils postgresql-client procps protobuf-compiler psmisc pylint python3-docutils python3-pytest python3-pytest-cov
  python3-sphinx qpdf r-base-core rake redis-tools ripgrep rsync ruby ruby-bundler scons shellcheck silversearcher-ag skopeo
  slurm-client sox sqlite3 subversion sysstat texlive-latex-base tidy tig tree universal-ctags unzip webp wget whois
  xmlstarlet xz-utils yamllint zip zstd'

conda='actionlint ast-grep buf bun cosign deno dust git-delta glab go-shfmt go-task go-yq golangci-lint grype
  jujutsu just k9s kubernetes-client kubernetes-helm kustomize lychee mdbook opentofu pixi qsv rclone ruff sd stern syft
  taplo tectonic terraform tokei trivy typos typst uv vale xh'

apt-get update -q
DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $debian
micromamba create -qy --override-channels -c conda-forge -p "$folder" $conda
echo "Now run: PATH=\$PATH:/usr/sbin:$folder/bin npm run oracle"
