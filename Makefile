# One target folder outside the checkout, so that every clone shares one build of polars.
export CARGO_TARGET_DIR ?= $(HOME)/.cache/chalkline/target
export CHALKLINE_WASM_TOOLCHAIN ?= $(HOME)/.cache/chalkline/wasm-toolchain
PYTHON_TOOLS ?= $(HOME)/.cache/chalkline/python

# Tests share the release build's dependencies, and keep their unoptimised binary apart from its.
FOR_TESTS = --locked --profile bench --target-dir "$(CARGO_TARGET_DIR)/tests"
export CARGO_BUILD_BUILD_DIR = $(abspath $(CARGO_TARGET_DIR))
# Runs a command with the toolchain that can build WebAssembly first on the path.
WITH_WASM = PATH="$$(scripts/wasm-toolchain):$$PATH" CARGO_TARGET_DIR="$(CARGO_TARGET_DIR)/web" CARGO_BUILD_BUILD_DIR="$(CARGO_BUILD_BUILD_DIR)/web"
IN_BROWSER = CHALKLINE_CHROMIUM="$$(scripts/chromium)" CHALKLINE_BIN="$(abspath $(CARGO_TARGET_DIR))/tests/release/chalkline"
ELSEWHERE = CHALKLINE_FIREFOX="$$(scripts/program firefox-esr firefox)" CHALKLINE_NGINX="$$(scripts/program nginx)"

.PHONY: run test test-rust test-llm test-engines test-services bench dist lint screenshot setup browser-setup
.NOTPARALLEL:

run: setup
	cargo run --release --locked --bin chalkline -- serve $(ARGS)

test-rust: setup
	cargo test $(FOR_TESTS) $(ARGS)

test: browser-setup test-rust
	$(IN_BROWSER) $(ELSEWHERE) npm --prefix e2e test

test-llm: setup
	cargo test $(FOR_TESTS) --test server --no-run
	scripts/local-model cargo test $(FOR_TESTS) --test server real_model -- --ignored --nocapture

test-engines: setup browser-setup
	cargo test $(FOR_TESTS) --test datasets --test server --no-run
	scripts/local-engines sh -c 'cargo test $(FOR_TESTS) --test datasets --test server engines -- --ignored && \
		$(IN_BROWSER) npm --prefix e2e run engines'

test-services: setup browser-setup
	cargo test $(FOR_TESTS) --test server --no-run
	scripts/local-services sh -c 'cargo test $(FOR_TESTS) --test server services -- --ignored && \
		$(IN_BROWSER) npm --prefix e2e run services'

bench: setup browser-setup $(PYTHON_TOOLS)/installed
	scripts/debian-package time
	cargo build --release --locked --bin chalkline
	$(IN_BROWSER) $(PYTHON_TOOLS)/bin/python bench/run.py "$(abspath $(CARGO_TARGET_DIR))/release/chalkline" $(ARGS)

# The wasm is then smaller, and takes minutes longer to build.
dist: export CARGO_PROFILE_WASM_RELEASE_LTO = true
dist: export CARGO_PROFILE_WASM_RELEASE_OPT_LEVEL = z
dist: setup
	cargo build --release --locked --bin chalkline
	@scripts/dist "$(CARGO_TARGET_DIR)/release/chalkline"

lint: setup e2e/node_modules $(PYTHON_TOOLS)/installed
	cargo fmt --all --check
	CHALKLINE_SKIP_WEB=1 cargo clippy --locked --all-targets -- -D warnings
	$(WITH_WASM) cargo clippy --locked -p chalkline-app --target wasm32-unknown-unknown --all-targets -- -D warnings
	npm --prefix e2e run lint
	$(PYTHON_TOOLS)/bin/ruff check --no-cache
	$(PYTHON_TOOLS)/bin/ruff format --no-cache --check
	$(PYTHON_TOOLS)/bin/mypy --strict --cache-dir $(PYTHON_TOOLS)/mypy bench evaluation charts/outlines
	scripts/debian-package shellcheck
	shellcheck .ci/run scripts/*

screenshot: setup browser-setup
	cargo build $(FOR_TESTS) --bin chalkline
	$(IN_BROWSER) npm --prefix e2e run screenshot

setup:
	@scripts/wasm-toolchain >/dev/null

browser-setup: e2e/node_modules
	@scripts/chromium >/dev/null

e2e/node_modules: e2e/package-lock.json
	scripts/debian-package npm
	npm --prefix e2e ci --no-audit --no-fund
	@touch $@

$(PYTHON_TOOLS)/installed: bench/requirements.txt evaluation/requirements.txt
	python3 -m venv $(PYTHON_TOOLS)
	$(PYTHON_TOOLS)/bin/pip install -q $(addprefix -r ,$^)
	@touch $@
