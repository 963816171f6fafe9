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
    # The layers of docs/architecture.md. Each lists what it may import: its own packages,
    # those of the layers below, and its libraries.
    depguard:
      rules:
        entry:
          list-mode: strict
          files: ["**/cmd/*.go", "**/internal/ui/*.go", "!$test"]
          allow: [$gostd, parecer/, charm.land/bubbles/v2, charm.land/huh/v2, github.com/BurntSushi/toml,
            github.com/aymanbagabas/go-udiff, github.com/jeandeaual/go-locale, github.com/mattn/go-isatty,
            github.com/nicksnyder/go-i18n/v2, github.com/spf13/cobra, github.com/spf13/pflag, github.com/vbauerster/mpb/v8,
            golang.org/x/term, golang.org/x/text]
        use-cases:
          list-mode: strict
          files: ["**/scaffold/*.go", "**/hooks/*.go", "**/internal/{enforce,review,story,history,collect,recheck,calibrate,connect,importer,course,doctor,lockproof}/*.go", "!$test"]
          allow: [$gostd, parecer/scaffold$, parecer/hooks$, parecer/internal/enforce$, parecer/internal/review$,
            parecer/internal/story$, parecer/internal/history$, parecer/internal/collect$, parecer/internal/recheck$,
            parecer/internal/calibrate$, parecer/internal/connect$, parecer/internal/importer$, parecer/internal/course$,
            parecer/internal/doctor$, parecer/internal/lockproof$, parecer/internal/branch$, parecer/internal/agents$,
            parecer/internal/panel$, parecer/internal/backend$, parecer/internal/keyring$, parecer/internal/tool$,
            parecer/internal/store$, parecer/internal/config$, parecer/internal/journal$, parecer/internal/origin$,
            parecer/internal/edition$, parecer/internal/handover$, parecer/internal/roster$, parecer/internal/ci$,
            parecer/internal/hookmanager$, parecer/internal/followup$, parecer/internal/scripted$, parecer/internal/git$,
            parecer/internal/proc$, parecer/internal/disk$, parecer/internal/debug$, parecer/internal/record$,
            parecer/internal/verdict$, parecer/internal/gate$, parecer/internal/finding$, parecer/internal/format1$,
            parecer/internal/diff$, parecer/internal/spec$, parecer/internal/secret$, parecer/internal/guard$,
            parecer/internal/reconcile$, parecer/internal/manifest$, parecer/internal/mcp$, parecer/internal/ruletext$,
            parecer/internal/render$, parecer/internal/msg$, parecer/internal/safe$, parecer/internal/nesting$,
            parecer/templates$, github.com/BurntSushi/toml, github.com/Masterminds/sprig/v3, github.com/aymanbagabas/go-udiff,
            github.com/bmatcuk/doublestar/v4, github.com/evilmartians/lefthook/v2, github.com/rogpeppe/go-internal,
            github.com/tailscale/hujson, github.com/urfave/cli/v3, go.yaml.in/yaml/v3, golang.org/x/mod, golang.org/x/sync,
            mvdan.cc/sh/v3]
        state:
          list-mode: strict
          files: ["**/internal/branch/*.go", "!$test"]
          allow: [$gostd, parecer/internal/branch$, parecer/internal/agents$, parecer/internal/panel$, parecer/internal/backend$,
            parecer/internal/keyring$, parecer/internal/tool$, parecer/internal/store$, parecer/internal/config$,
            parecer/internal/journal$, parecer/internal/origin$, parecer/internal/edition$, parecer/internal/handover$,
            parecer/internal/roster$, parecer/internal/ci$, parecer/internal/hookmanager$, parecer/internal/followup$,
            parecer/internal/scripted$, parecer/internal/git$, parecer/internal/proc$, parecer/internal/disk$,
            parecer/internal/debug$, parecer/internal/record$, parecer/internal/verdict$, parecer/internal/gate$,
            parecer/internal/finding$, parecer/internal/format1$, parecer/internal/diff$, parecer/internal/spec$,
            parecer/internal/secret$, parecer/internal/guard$, parecer/internal/reconcile$, parecer/internal/manifest$,
            parecer/internal/mcp$, parecer/internal/ruletext$, parecer/internal/render$, parecer/internal/msg$,
            parecer/internal/safe$, parecer/internal/nesting$, parecer/templates$]
        adapters:
          list-mode: strict
          files: ["**/internal/{agents,panel,backend,keyring,tool,store,config,journal,origin,edition,handover,roster,ci,hookmanager,followup,scripted}/*.go", "!$test"]
          allow: [$gostd, parecer/internal/agents$, parecer/internal/panel$, parecer/internal/backend$, parecer/internal/keyring$,
            parecer/internal/tool$, parecer/internal/store$, parecer/internal/config$, parecer/internal/journal$,
            parecer/internal/origin$, parecer/internal/edition$, parecer/internal/handover$, parecer/internal/roster$,
            parecer/internal/ci$, parecer/internal/hookmanager$, parecer/internal/followup$, parecer/internal/scripted$,
            parecer/internal/git$, parecer/internal/proc$, parecer/internal/disk$, parecer/internal/debug$,
            parecer/internal/record$, parecer/internal/verdict$, parecer/internal/gate$, parecer/internal/finding$,
            parecer/internal/format1$, parecer/internal/diff$, parecer/internal/spec$, parecer/internal/secret$,
            parecer/internal/guard$, parecer/internal/reconcile$, parecer/internal/manifest$, parecer/internal/mcp$,
            parecer/internal/ruletext$, parecer/internal/render$, parecer/internal/msg$, parecer/internal/safe$,
            parecer/internal/nesting$, parecer/templates$, github.com/BurntSushi/toml, github.com/Masterminds/sprig/v3,
            github.com/bmatcuk/doublestar/v4, github.com/godbus/dbus/v5, github.com/tailscale/hujson,
            github.com/zalando/go-keyring, go.yaml.in/yaml/v3, golang.org/x/sync, golang.org/x/term]
        system:
          list-mode: strict
          files: ["**/internal/{git,proc,disk,debug}/*.go", "!$test"]
          allow: [$gostd, parecer/internal/git$, parecer/internal/proc$, parecer/internal/disk$, parecer/internal/debug$,
            parecer/internal/record$, parecer/internal/verdict$, parecer/internal/gate$, parecer/internal/finding$,
            parecer/internal/format1$, parecer/internal/diff$, parecer/internal/spec$, parecer/internal/secret$,
            parecer/internal/guard$, parecer/internal/reconcile$, parecer/internal/manifest$, parecer/internal/mcp$,
            parecer/internal/ruletext$, parecer/internal/render$, parecer/internal/msg$, parecer/internal/safe$,
            parecer/internal/nesting$, parecer/templates$, github.com/go-git/go-git/v5,
            github.com/gofrs/flock, github.com/rogpeppe/go-internal, golang.org/x/sys, golang.org/x/text, mvdan.cc/sh/v3]
        core:
          list-mode: strict
          files: ["**/internal/{record,verdict,gate,finding,format1,diff,spec,secret,guard,reconcile,manifest,mcp,ruletext,render}/*.go", "!$test"]
          # Nothing of the standard library that does I/O.
          allow: [bytes$, cmp$, crypto/sha256$, embed$, encoding/base64$, encoding/csv$, encoding/hex$, encoding/json$, errors$,
            fmt$, html/template$, io/fs$, iter$, maps$, math$, net/url$, path$, regexp$, runtime$, slices$, strconv$, strings$,
            sync$, time$, unicode$, unicode/utf8$, parecer/internal/record$, parecer/internal/verdict$, parecer/internal/gate$,
            parecer/internal/finding$, parecer/internal/format1$, parecer/internal/diff$, parecer/internal/spec$,
            parecer/internal/secret$, parecer/internal/guard$, parecer/internal/reconcile$, parecer/internal/manifest$,
            parecer/internal/mcp$, parecer/internal/ruletext$, parecer/internal/render$, parecer/internal/msg$,
            parecer/internal/safe$, parecer/internal/nesting$, parecer/templates$, github.com/BurntSushi/toml,
            github.com/aymanbagabas/go-udiff, github.com/bluekeyes/go-gitdiff, github.com/mattn/go-runewidth,
            github.com/tailscale/hujson, github.com/yuin/goldmark, github.com/zricethezav/gitleaks/v8, golang.org/x/sync,
            golang.org/x/text, mvdan.cc/sh/v3]
        leaves:
          list-mode: strict
          files: ["**/templates/*.go", "**/internal/{msg,safe,nesting}/*.go", "!$test"]
          # Nothing of the standard library that does I/O.
          allow: [embed$, errors$, path$, regexp$, strconv$, strings$, sync$, unicode$, unicode/utf8$, parecer/internal/msg$,
            parecer/internal/safe$, parecer/internal/nesting$, parecer/templates$]
        processes:
          files: ["$all", "!$test", "!**/internal/proc/*.go"]
          deny:
            - {pkg: os/exec, desc: internal/proc starts every process}
        go-git:
          files: ["$all", "!$test", "!**/internal/git/*.go"]
          deny:
            - {pkg: github.com/go-git/go-git, desc: internal/git is the one door to git}
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: ^internal/(record|verdict|gate|finding|format1|diff|spec|secret|guard|reconcile|manifest|mcp|ruletext|render)/

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
