# The front door; CMake does the building.
#   make        an optimised build/scrim
#   make run    installs what is missing, builds, and shows a sample scanned, masked and restored
#   make test   installs what is missing, and runs the unit tests, plain and sanitized, then the end-to-end tests
#   make lint   installs what is missing, and checks format, C and Python

BUILD ?= build
VENV ?= .venv
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

# $(call compile,FOLDER,FLAGS)
compile = cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_FLAGS) && cmake --build $(1) --parallel $(JOBS)

.PHONY: all run test lint clean
.NOTPARALLEL:

all:
	@scripts/packages.sh check build
	@$(call compile,$(BUILD),-DCMAKE_TARGET_MESSAGES=OFF)

run:
	@scripts/packages.sh install build
	@$(MAKE) all
	@scripts/demo.sh $(BUILD)/scrim

test:
	@scripts/packages.sh install build test python
	@scripts/venv.sh $(VENV)
	$(call compile,$(BUILD),-DSCRIM_TESTS=ON)
	cd $(BUILD) && ctest --output-on-failure --parallel $(JOBS)
	$(call compile,$(BUILD)/sanitized,-DSCRIM_TESTS=ON -DSCRIM_SANITIZE=ON -DCMAKE_C_FLAGS_RELEASE=-O1)
	cd $(BUILD)/sanitized && ctest --output-on-failure --parallel $(JOBS)
	SCRIM_BUILD=$(BUILD) $(VENV)/bin/python -m pytest

lint:
	@scripts/packages.sh install build test python lint
	@scripts/venv.sh $(VENV)
	cmake -S . -B $(BUILD) --log-level=WARNING -DSCRIM_TESTS=ON $(CMAKE_FLAGS)
	@scripts/lint.sh $(BUILD) $(VENV) $(JOBS)

clean:
	rm -rf $(BUILD)
