PYTHON ?= python3
VENV := .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: site sample-check plots verify test slow-checks installed lint samples bench clean always
.DELETE_ON_ERROR:

# A language or a peer whose toolchain is missing shows as "not run". CI sets this empty, to fail instead.
UNAVAILABLE ?= --allow-unavailable

# How many plots are drawn, and how many implementations graded, at once.
JOBS ?= 2

# Each blockproof command skips its work when nothing that it depends on has changed: see depends_on in pyproject.toml.
site: $(VENV)/.group-peers
	@$(MAKE) --no-print-directory --silent --jobs $(JOBS) plots sample-check
	$(VENV)/bin/blockproof conform --jobs $(JOBS) $(UNAVAILABLE)
	$(VENV)/bin/blockproof check
	$(VENV)/bin/blockproof docs --out build/site

sample-check: $(VENV)/.project
	$(VENV)/bin/blockproof sample --check

# The manual shows these. Each drift or network example saves a picture of its own name.
PLOTTED := $(wildcard docs/examples/drift/*.py docs/examples/networks/*.py)
plots: build/plots/monday.png $(patsubst %.py,build/plots/%.png,$(notdir $(PLOTTED)))

build/plots/%.png: build/plots/sources.txt
	cd build/plots && MPLBACKEND=agg python ../../$(filter %/$*.py,$(PLOTTED))

build/plots/monday.png: build/plots/sources.txt
	cd build/plots && python ../../docs/examples/tutorial/readings.py && incblocks learn monday.csv --target state --drift hddma --plot monday.png

# Rewritten only when a source or a package has changed, come or gone, which dates alone would not show.
build/plots/sources.txt: $(VENV)/.project always
	@mkdir -p $(@D)
	@{ find src docs/examples -type f ! -path '*/__pycache__/*' -exec cksum {} +; \
	   ls -d $(VENV)/lib/*/site-packages/*.dist-info; } | sort > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else rm -f $(@D)/*.png; mv $@.new $@; fi

verify: $(VENV)/.project
	$(VENV)/bin/blockproof conform --jobs $(JOBS) --group Exports $(UNAVAILABLE)

test: $(VENV)/.group-test
	$(VENV)/bin/pytest -n 2

# The kernels again with every index checked, the tests marked slow, and the C and C++ exports under the sanitisers.
SANITISE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
slow-checks: $(VENV)/.group-test
	NUMBA_BOUNDSCHECK=1 $(VENV)/bin/pytest -n 2 $(addprefix tests/incblocks/,kernels learners blocks diagram cli)
	$(VENV)/bin/pytest -n 2 -m slow
	CFLAGS='$(SANITISE)' $(VENV)/bin/blockproof conform --adapter 'incblocks adapter --via c' --timeout 120 --out build/sanitised/c
	CXXFLAGS='$(SANITISE)' $(VENV)/bin/blockproof conform --adapter 'incblocks adapter --via cpp' --timeout 120 --out build/sanitised/cpp

installed:
	PYTHON=$(PYTHON) .ci/installed

lint: $(VENV)/.group-lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

samples: $(VENV)/.project
	$(VENV)/bin/blockproof sample

bench: $(VENV)/.group-bench
	@# Only its jar is used, and its own dependencies run to gigabytes.
	$(VENV)/bin/python -m pip install --quiet --no-deps capymoa==0.15.1
	$(VENV)/bin/python -m bench --out build/bench.json
	$(VENV)/bin/python -m bench.startup
	$(VENV)/bin/python -m bench.command_line
	$(VENV)/bin/python -m bench.conformance
	$(VENV)/bin/python -m bench.toolkit

clean:
	rm -rf build $(VENV)

$(VENV)/.project: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: run make with PYTHON=python3.11")'
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet 'pip>=25.1'
	$(VENV)/bin/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.group-%: $(VENV)/.project
	$(VENV)/bin/python -m pip install --quiet --group $*
	@touch $@
