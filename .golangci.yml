version: "2"

run:
  tests: true
  timeout: 10m
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - funlen
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    funlen:
      lines: 80
      statements: -1
    misspell:
      ignore-rules: [rela]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way; docs/architecture.md draws the graph. Tests are
    # exempt, so that any of them may generate programs or drive LLVM.
    depguard:
      rules:
        base:
          files: ["${base-path}/internal/**", "!${base-path}/internal/testenv/**", "!$test"]
          list-mode: lax
          allow: [github.com/irrefute/irrefute/internal, github.com/irrefute/irrefute/ir]
          deny: &ours
            - pkg: github.com/irrefute/irrefute
              desc: imports point one way, see docs/architecture.md
        ir:
          files: ["${base-path}/ir/**", "!$test"]
          list-mode: lax
          allow: [github.com/irrefute/irrefute/internal/analysis, github.com/irrefute/irrefute/internal/spec, github.com/irrefute/irrefute/ir]
          deny: *ours
        smt:
          files: ["${base-path}/smt/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/irrefute/irrefute/internal
            - github.com/irrefute/irrefute/ir
            - github.com/irrefute/irrefute/smt
          deny: *ours
        combine:
          files: ["${base-path}/combine/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/irrefute/irrefute/combine
            - github.com/irrefute/irrefute/internal
            - github.com/irrefute/irrefute/ir
          deny: *ours
        backends:
          files: ["${base-path}/backends/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/irrefute/irrefute/backends
            - github.com/irrefute/irrefute/internal
            - github.com/irrefute/irrefute/ir
          deny: *ours
        corpus:
          files: ["${base-path}/corpus/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/irrefute/irrefute/corpus
            - github.com/irrefute/irrefute/internal
            - github.com/irrefute/irrefute/ir
          deny: *ours
        gen:
          files: ["${base-path}/fuzz/gen/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/irrefute/irrefute/backends/targets
            - github.com/irrefute/irrefute/fuzz/gen
            - github.com/irrefute/irrefute/ir
          deny: *ours
        check:
          files: ["${base-path}/check/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/irrefute/irrefute/corpus
            - pkg: github.com/irrefute/irrefute/fuzz
            - pkg: github.com/irrefute/irrefute/reports
        reports:
          files: ["${base-path}/reports/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/irrefute/irrefute/fuzz

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
