#!/usr/bin/env bash
# Installs what `make run` needs, or with `test`, what `make test` needs as well.
# With `conformance`, it installs only what `make conformance` needs, and with `bench`, RocksDB.
# Anything already there is left alone. Without the right to install, it names the command to run.
set -euo pipefail
cd "$(dirname "$0")/.."

WASM_PACK_VERSION=0.14.0
TARGET=wasm32-unknown-unknown
purpose=${1:-run}

has() { command -v "$1" >/dev/null; }

stop() {
  printf '\n%s\n\n    %s\n\n' "$1" "$2" >&2
  exit 1
}

system_packages() {
  # Each is a command, and the Debian package that provides it.
  local needs=(cc:build-essential curl:curl clang:clang llvm-ar:llvm node:nodejs npm:npm) missing=()
  if [ "$purpose" = test ]; then
    needs+=(chromium:chromium chromedriver:chromium-driver shellcheck:shellcheck)
  elif [ "$purpose" = conformance ]; then
    needs=(cc:build-essential curl:curl javac:default-jdk-headless mvn:maven)
  fi
  for need in "${needs[@]}"; do
    has "${need%%:*}" || missing+=("${need##*:}")
  done
  if [ "$purpose" != run ] && ! python3 -c 'import ensurepip' 2>/dev/null; then
    missing+=(python3-venv)
  fi
  if [ "$purpose" = bench ]; then
    [ -f /usr/include/rocksdb/c.h ] || missing+=(librocksdb-dev libclang-dev)
  fi
  [ ${#missing[@]} -gt 0 ] || return 0

  local install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${missing[*]}"
  if ! has apt-get; then
    stop "Install these with your package manager, put them on PATH, and try again:" "${missing[*]}"
  elif [ "$(id -u)" = 0 ]; then
    sh -c "$install"
  elif sudo -n true 2>/dev/null; then
    sudo sh -c "$install"
  else
    stop "Some system packages are missing. Run this, and try again:" "sudo sh -c '$install'"
  fi
}

# Debian 12's Node builds the page, but is too old for Playwright.
check_node() {
  [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] ||
    stop "The tests need Node 20 or later, not $(node --version). Put one first on PATH, from:" \
      https://nodejs.org/en/download
}

rust() {
  has rustup || curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
  rustup target list --installed | grep -qx "$TARGET" || rustup target add "$TARGET"
  [ "$purpose" = test ] || return 0
  if ! { cargo "+$LINTER" clippy --version && cargo "+$LINTER" fmt --version &&
    [ -d "$(rustc "+$LINTER" --print target-libdir --target "$TARGET")" ]; } >/dev/null 2>&1; then
    rustup toolchain install "$LINTER" --no-self-update --profile minimal -c clippy,rustfmt -t "$TARGET"
  fi
}

# Usage: cargo_tool COMMAND CRATE VERSION
cargo_tool() {
  [ "$("$1" --version 2>/dev/null)" != "$1 $3" ] || return 0
  # Optimising them would take minutes, and save seconds.
  CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --locked --force --root "$TOOLS" "$2@$3"
}

# The real cqlsh, and the checkers of the Python that drives it.
python_packages() {
  local wanted=tests/conformance/cassandra/driver/requirements.txt home=$TOOLS/python
  cmp -s "$wanted" "$home/installed.txt" && return 0
  [ -x "$home/bin/pip" ] || python3 -m venv "$home"
  "$home/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted"
  cp "$wanted" "$home/installed.txt"
}

system_packages
[ "$purpose" != test ] || check_node
rust
[ "$purpose" = run ] || python_packages
[ "$purpose" != conformance ] || exit 0
# wasm-bindgen's command must be exactly the version of its library.
cargo_tool wasm-bindgen wasm-bindgen-cli "$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' Cargo.lock)"
if [ "$purpose" = test ]; then
  cargo_tool wasm-pack wasm-pack "$WASM_PACK_VERSION"
fi
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci
