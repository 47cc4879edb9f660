PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)

.PHONY: site plots verify test slow-checks installed lint samples bench clean

# A language or a peer whose toolchain is missing shows as "not run". CI sets this empty, to fail instead.
UNAVAILABLE ?= --allow-unavailable

site: $(VENV)/.group-peers plots
	$(VENV)/bin/blockproof sample --check
	$(VENV)/bin/blockproof conform $(UNAVAILABLE)
	$(VENV)/bin/blockproof check
	$(VENV)/bin/blockproof docs --out build/site

# The manual shows these, so they are made afresh for each site.
plots: $(VENV)/.project
	mkdir -p build/plots
	cd build/plots && for example in ../../docs/examples/drift/*.py; do MPLBACKEND=agg python $$example || exit; done
	cd build/plots && python ../../docs/examples/tutorial/readings.py && incblocks learn monday.csv --target state --drift hddma --plot monday.png

verify: $(VENV)/.project
	$(VENV)/bin/blockproof conform --group Exports $(UNAVAILABLE)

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
	$(VENV)/bin/python -m bench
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
