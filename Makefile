# `make help` lists the targets.

# Every build and test uses the same tags, so that they share Go's build cache.
TAGS := migrated_fynedo
BINARY := build/pergola
DIST := build/dist
MINGW := x86_64-w64-mingw32

# NOGUI=1 makes install, package and windows take the build with no window and no cgo.
ifeq ($(NOGUI),1)
BUILD := nogui
PROGRAM := $(BINARY)-nogui
else
BUILD := build
PROGRAM := $(BINARY)
endif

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

.PHONY: build nogui run test test-nogui test-windows soak interop bench screenshots api lint install uninstall package windows clean help

build: ## Build build/pergola, first installing any system packages that it needs
	@packaging/setup.sh build
	go build -tags $(TAGS) -o $(BINARY) ./cmd/pergola

nogui: ## Build build/pergola-nogui, which needs no C compiler, X or OpenGL
	CGO_ENABLED=0 go build -tags nogui -o $(BINARY)-nogui ./cmd/pergola

run: build ## Open the demo world; with no display, simulate it and print where things end up
	$(BINARY) $(ARGS)

test: ## Run all the tests; those of the window start their own Xvfb
	@packaging/setup.sh test
	packaging/test.sh
	go test -tags $(TAGS) -timeout 30m ./...

test-nogui: nogui ## Install that build in a temporary folder, and try it and gz
	packaging/test-headless.sh $(BINARY)-nogui

test-windows: ## Try the Windows build with no window under Wine, which must be installed
	$(MAKE) windows NOGUI=1
	WINEPREFIX="$(CURDIR)/build/wine" WINEDEBUG=-all packaging/test-headless.sh build/windows-nogui/pergola.exe wine

soak: ## Wear the window for 20 minutes under the race detector, on Linux; see docs/faults.md
	@packaging/setup.sh test
	go test -tags $(TAGS),soak -count=1 -v -timeout 0 ./cmd/pergola/internal/windowtest -run Soak -soak $(or $(SOAK),20m)

interop: ## Try Pergola against real Gazebo and the reverse, on Linux; see docs/topics.md
	@packaging/setup.sh interop
	prefix=$$(.ci/gazebo) && GAZEBO_PREFIX=$$prefix \
		go test -tags $(TAGS),interop -count=1 -parallel 3 -timeout 30m -run Gazebo ./cmd/pergola/internal/interoptest

bench: build ## Measure Pergola beside Gazebo, where that is installed, on Linux; see docs/performance.md
	@packaging/setup.sh test
	go build -tags $(TAGS) -o $(BINARY)-bench ./cmd/pergola-bench
	$(BINARY)-bench -pergola $(BINARY) $(BENCH)

screenshots: ## Take the pictures of the README and docs/gui.md again, on Linux
	@packaging/setup.sh test
	go test -tags $(TAGS) -count=1 ./cmd/pergola/internal/windowtest -run Pictures -screenshots

api: ## Add what is newly exported to docs/api.txt
	go test -tags $(TAGS) -count=1 ./cmd/pergola/internal/apitest -update

lint: ## Run gofmt, go vet and golangci-lint
	@packaging/setup.sh build
	.ci/lint $(TAGS)

install: $(BUILD) ## Install under PREFIX; GZ=1 adds the command gz; see docs/install.md
	@packaging/install.sh install "$(DESTDIR)" "$(PREFIX)" $(PROGRAM)

uninstall: ## Remove what install put under PREFIX
	@packaging/install.sh uninstall "$(DESTDIR)" "$(PREFIX)"

package: $(BUILD) ## Make an archive and a .deb in build/dist; on macOS, Pergola.app
ifeq ($(shell uname -s),Darwin)
	@packaging/package.sh macos $(DIST) $(PROGRAM)
else
	@packaging/package.sh archive $(DIST) $(PROGRAM)
ifneq ($(NOGUI),1)
	@if command -v dpkg-shlibdeps >/dev/null; then packaging/package.sh deb $(DIST) $(PROGRAM); \
		else echo "The .deb is left out, as it needs the package dpkg-dev."; fi
endif
endif

WINDOWS_BUILD := GOOS=windows GOARCH=amd64 CC=$(MINGW)-gcc go build
WINDOWS_LINK := -s -w -extldflags '-static build/windows/resources.o'

windows: ## Cross-build pergola.exe and pergolaw.exe with MinGW, and zip them in build/dist
ifeq ($(NOGUI),1)
	CGO_ENABLED=0 $(WINDOWS_BUILD) -tags nogui -ldflags "-s -w" -o build/windows-nogui/pergola.exe ./cmd/pergola
	@packaging/package.sh windows $(DIST) build/windows-nogui/pergola.exe
else
	@packaging/setup.sh windows
	@packaging/package.sh resources build/windows >/dev/null
	$(WINDOWS_BUILD) -tags $(TAGS) -ldflags "$(WINDOWS_LINK)" -o build/windows/pergola.exe ./cmd/pergola
	$(WINDOWS_BUILD) -tags $(TAGS) -ldflags "$(WINDOWS_LINK) -H windowsgui" -o build/windows/pergolaw.exe ./cmd/pergola
	@packaging/package.sh windows $(DIST) build/windows/pergola.exe build/windows/pergolaw.exe
endif

clean: ## Remove the build folder
	rm -rf build

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
