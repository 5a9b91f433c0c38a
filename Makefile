# Tools that cargo builds are kept outside the checkout, so that every clone shares them.
export TOOLS ?= $(HOME)/.cache/colfam-tools
export PATH := $(TOOLS)/bin:$(TOOLS)/python/bin:$(PATH):$(HOME)/.cargo/bin
SHELL := /usr/bin/env bash
# Each release of Rust has new lints, so the oldest that can build colfam does the linting.
export LINTER := 1.95.0
PORT ?= 8080
# `make dist PROFILE=dev` builds a larger, slower site in a fraction of the time.
PROFILE ?= web

WASM := --target wasm32-unknown-unknown
BUILT := target/wasm32-unknown-unknown/$(PROFILE:dev=debug)
BINDINGS := target/bindings
# The benchmarks link the system's RocksDB, and the linter links nothing. Neither need compile it.
bench lint-rust: export ROCKSDB_LIB_DIR = /usr/lib/$(shell cc -print-multiarch)

.PHONY: run test bench package crates conformance simulation fuzz dist setup setup-test lint-rust lint-rest test-native test-wasm test-browser
.NOTPARALLEL:

run: dist
	npx http-server dist -a 127.0.0.1 -p $(PORT) -c-1

# Much of each half uses one core, so they run side by side.
test: setup-test
	$(MAKE) lint-rest test-browser & site=$$!; \
	$(MAKE) lint-rust test-native test-wasm; rust=$$?; \
	wait $$site && exit $$rust

# Compares answers with real servers, which Maven fetches into target/. SYSTEM=hbase or
# SYSTEM=cassandra picks one.
conformance:
	@scripts/setup.sh conformance
	cargo build --locked -p colfam
	cargo test --locked -p colfam-tests --test conformance $(SYSTEM) -- --ignored --nocapture --test-threads 1

# The long runs of the seeded tests: faults on a ring, crashes, damage, and a killed program.
simulation:
	SEEDS=10000 cargo test --locked -p colfam-tests --test suite -- --nocapture ring:: crashes:: faults::
	SEEDS=200 cargo test --locked -p colfam --test faults -- --nocapture

# Searches for input that breaks a parser or a decoder, for so many seconds in each target.
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(notdir $(wildcard fuzz/seeds/*))
fuzz:
	scripts/fuzz.sh $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# Prints the figures of docs/performance.md. PARTS="engines growth" picks some.
bench: package
	@scripts/setup.sh bench
	@scripts/setup.sh conformance
	npm ci --prefix bench/browser
	cargo build --locked --release -p colfam -p colfam-bench --features colfam-bench/peers
	bench/run.sh $(PARTS)

setup:
	@scripts/setup.sh

setup-test:
	@scripts/setup.sh test

# The site: static files that work at any path on any host.
dist: setup
	cargo build --locked --profile $(PROFILE) $(WASM) -p colfam-engine
	cargo build --locked --profile $(PROFILE) $(WASM) -p colfam-app
	wasm-bindgen $(BUILT)/colfam_engine.wasm --target web --out-dir $(BINDINGS) --out-name engine
	scripts/shrink.sh $(BINDINGS)/engine_bg.wasm
	wasm-bindgen $(BUILT)/colfam_app.wasm --target web --remove-name-section --out-dir $(BINDINGS) --out-name app
	rm -rf dist && mkdir dist
	npx tsc -p web/host
	npx tsc -p web/site
	cp $(BINDINGS)/*.js $(BINDINGS)/*.wasm web/site/index.html web/site/icon.svg dist
	cat web/site/style/*.css > dist/style.css
	scripts/offline.sh dist
	@echo "The whole site is $$(gzip -c dist/* | wc -c) bytes gzipped."

# The npm package, as target/colfam-VERSION.tgz.
package: setup-test dist
	scripts/package.sh $(PROFILE)

# The crates, in target/package. They are tried from outside the checkout.
crates:
	scripts/crates.sh

lint-rust: setup-test
	cargo +$(LINTER) fmt --all --check
	cargo +$(LINTER) clippy --locked --workspace --exclude colfam-app --all-targets -- -D warnings
	cargo +$(LINTER) clippy --locked -p colfam-core --no-default-features -- -D warnings
	cargo +$(LINTER) clippy --locked $(WASM) -p colfam-engine -p colfam-app --all-targets -- -D warnings
	cargo +$(LINTER) clippy --locked -p colfam-bench --features peers -- -D warnings
	cp Cargo.lock fuzz
	cargo +$(LINTER) fmt --manifest-path fuzz/Cargo.toml --check
	cargo +$(LINTER) clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings

# The TypeScript is checked against the bindings, so the site is built first.
lint-rest: setup-test dist
	npx eslint --max-warnings 0
	npx stylelint 'web/**/*.css'
	cd tests/conformance/cassandra/driver && ruff format --check --no-cache && ruff check --no-cache && mypy .
	npx tsc -p bench/browser
	shellcheck scripts/*.sh bench/run.sh .ci/run

test-native:
	cargo test --locked --workspace --exclude colfam-app --exclude colfam-engine

test-wasm: setup-test
	WASM_BINDGEN_TEST_TIMEOUT=120 wasm-pack test --headless --chrome --chromedriver "$$(command -v chromedriver)" --mode no-install web/engine --locked

test-browser: setup-test package
	npx playwright test -c tests/browser
