# `make help` lists the targets.

# Every build and test uses the same tags, so that they share Go's build cache.
TAGS := migrated_fynedo
BINARY := build/pergola

ifeq ($(shell id -u),0)
PREFIX ?= /usr/local
else
PREFIX ?= $(HOME)/.local
endif

ifeq ($(DISPLAY)$(filter Darwin,$(shell uname -s)),)
ARGS ?= sim -s -r --iterations 3000 --dump-poses - demo
else
ARGS ?= demo
endif

export CGO_ENABLED := 1
# A plugin fits the program only if both are built without the paths of their sources.
export GOFLAGS := $(GOFLAGS) -trimpath

.PHONY: build run test interop bench lint install uninstall clean help

build: ## Build build/pergola, first installing any system packages that it needs
	@packaging/setup.sh build
	go build -tags $(TAGS) -o $(BINARY) ./cmd/pergola

run: build ## Open the demo world; with no display, simulate it and print where things end up
	$(BINARY) $(ARGS)

test: ## Run all the tests; those of the window start their own Xvfb
	@packaging/setup.sh test
	packaging/test.sh
	go test -tags $(TAGS) ./...

interop: ## Try Pergola against real Gazebo and the reverse, on Linux; see docs/topics.md
	@packaging/setup.sh interop
	prefix=$$(.ci/gazebo) && GAZEBO_PREFIX=$$prefix \
		go test -tags $(TAGS),interop -count=1 -parallel 3 -timeout 15m -run Gazebo ./cmd/pergola/internal/interoptest

bench: build ## Measure Pergola beside Gazebo, where that is installed, on Linux; see docs/performance.md
	@packaging/setup.sh test
	go build -tags $(TAGS) -o $(BINARY)-bench ./cmd/pergola-bench
	$(BINARY)-bench -pergola $(BINARY) $(BENCH)

lint: ## Run gofmt, go vet and golangci-lint
	@packaging/setup.sh build
	.ci/lint $(TAGS)

install: build ## Install the program, its icon and a desktop entry under PREFIX
	@packaging/install.sh install "$(DESTDIR)" "$(PREFIX)" $(BINARY)

uninstall: ## Remove what install put under PREFIX
	@packaging/install.sh uninstall "$(DESTDIR)" "$(PREFIX)"

clean: ## Remove the build folder
	rm -rf build

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "%-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
