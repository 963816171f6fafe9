version: "2"

linters:
  default: standard
  enable: [depguard, forbidigo, errorlint, nilerr, bodyclose, copyloopvar, misspell, unconvert, nolintlint]
  settings:
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since)$
          msg: the core takes the time as an argument
    # What each subject of docs/internals/architecture.md may import.
    depguard:
      rules:
        core:
          files: ["**/internal/{gate,gate/lockfile,record,record/verdict,record/format1,review/reply,story/spec,aitool/guard,aitool/mcp,setup/reconcile,ui/render,class/page}/*.go",
            "**/internal/text/*/*.go", "!$test"]
          deny:
            - {pkg: os, desc: the core takes values and returns values}
            - {pkg: net/http, desc: the core takes values and returns values}
            - {pkg: parecer/internal/sys/, desc: the core takes values and returns values}
        text:
          list-mode: lax
          files: ["**/internal/text/**", "!$test"]
          allow: [parecer/internal/text/]
          deny:
            - {pkg: parecer/, desc: text knows nothing of the other subjects}
        sys:
          list-mode: lax
          files: ["**/internal/sys/**", "!$test"]
          allow: [parecer/internal/sys/, parecer/internal/text/]
          deny:
            - {pkg: parecer/, desc: sys knows only text}
        entry:
          files: ["$all", "!$test", "!**/cmd/**", "!**/internal/dev/**", "!**/internal/ui/web/**"]
          deny:
            - {pkg: parecer/cmd, desc: nothing calls a command}
            - {pkg: parecer/internal/ui$, desc: only a command talks to the terminal}
            - {pkg: github.com/spf13/cobra, desc: only a command reads flags}
        dev:
          files: ["$all", "!$test", "!**/internal/dev/**"]
          deny:
            - {pkg: parecer/internal/dev/, desc: dev is not in the binary}
        review:
          files: ["**/internal/review/**", "!$test"]
          deny:
            - {pkg: parecer/internal/gate/enforce, desc: a round never asks the gate}
        processes:
          files: ["$all", "!$test", "!**/internal/sys/proc/*.go"]
          deny:
            - {pkg: os/exec, desc: internal/sys/proc starts every process}
        go-git:
          files: ["$all", "!$test", "!**/internal/sys/git/*.go"]
          deny:
            - {pkg: github.com/go-git/go-git, desc: internal/sys/git is the one door to git}
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: ^internal/(gate|gate/lockfile|record|record/verdict|record/format1|review/reply|story/spec|aitool/guard|aitool/mcp|setup/reconcile|ui/render|class/page|text/[a-z]+)/[^/]+$

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
