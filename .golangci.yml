version: "2"

run:
  build-tags: [migrated_fynedo, interop, soak]
  relative-path-mode: gomod

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - funlen
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports point one way: cmd -> app -> (widgets, render, guiconfig) -> server/... -> assets.
    # A package matches by prefix, or exactly if it ends in $.
    depguard:
      rules:
        nothing-imports-cmd:
          files: [$all, "!${base-path}/cmd/**"]
          deny:
            - { pkg: github.com/pergola-sim/pergola/cmd, desc: commands are the top layer }
        below-app:
          files: [$all, "!${base-path}/cmd/**", "!${base-path}/app/**"]
          deny:
            - { pkg: github.com/pergola-sim/pergola/app, desc: only cmd is above app }
        headless:
          files: ["${base-path}/server/**", "${base-path}/guiconfig/**"]
          deny:
            - { pkg: fyne.io, desc: this layer must build and run with no display }
            - { pkg: github.com/g3n, desc: this layer must build and run with no OpenGL }
            - { pkg: github.com/go-gl, desc: this layer must build and run with no OpenGL }
        only-app-uses-widgets:
          files: [$all, "!${base-path}/cmd/**", "!${base-path}/app/**", "!${base-path}/widgets/**"]
          deny:
            - { pkg: github.com/pergola-sim/pergola/widgets, desc: only app and cmd are above widgets }
        only-app-uses-render:
          files: [$all, "!${base-path}/cmd/**", "!${base-path}/app/**", "!${base-path}/render/**"]
          deny:
            - { pkg: github.com/pergola-sim/pergola/render, desc: use the contract in server/rendering }
        only-app-uses-guiconfig:
          files: [$all, "!${base-path}/cmd/**", "!${base-path}/app/**", "!${base-path}/guiconfig/**"]
          deny:
            - { pkg: github.com/pergola-sim/pergola/guiconfig, desc: only app and cmd are above guiconfig }
        assets:
          files: ["${base-path}/assets/**", "!$test"]
          deny:
            - { pkg: github.com/pergola-sim/pergola, desc: assets is the bottom layer }
        systems:
          files: ["${base-path}/server/systems/**", "!$test"]
          deny:
            - { pkg: github.com/pergola-sim/pergola/server$, desc: the server imports its systems }
            - { pkg: github.com/pergola-sim/pergola/server/internal, desc: a built-in system uses only what a user's can }
        gui-plugins:
          files: ["${base-path}/app/plugins/**", "!$test"]
          deny:
            - { pkg: github.com/pergola-sim/pergola/app$, desc: the app imports its plugins }
            - { pkg: github.com/pergola-sim/pergola/app/internal, desc: a built-in plugin uses only what a user's can }
        contracts:
          files:
            - ${base-path}/server/system/*.go
            - ${base-path}/server/physics/*.go
            - ${base-path}/server/rendering/*.go
            - ${base-path}/app/plugin/*.go
            - "!$test"
          deny:
            - { pkg: github.com/pergola-sim/pergola/server/systems, desc: a contract imports no implementation }
            - { pkg: github.com/pergola-sim/pergola/server/physics/, desc: a contract imports no implementation }
            - { pkg: github.com/pergola-sim/pergola/app/plugins, desc: a contract imports no implementation }

  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [funlen, gocognit, unparam]
      # A Problem may be a note or a warning, so it is not named as an error.
      - path: ^server/problem/
        linters: [errname]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/pergola-sim/pergola]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
