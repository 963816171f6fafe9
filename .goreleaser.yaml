# Builds the archives and the package managers' manifests into dist/, and publishes nothing. Run it through .ci/release.
version: 2
project_name: parecer

before:
  hooks:
    - mkdir -p .cache/completions
    - sh -c 'go run ./cmd/parecer completion bash > .cache/completions/parecer.bash'
    - sh -c 'go run ./cmd/parecer completion zsh > .cache/completions/_parecer'
    - sh -c 'go run ./cmd/parecer completion fish > .cache/completions/parecer.fish'
    - sh -c 'go run ./cmd/parecer completion powershell > .cache/completions/parecer.ps1'

builds:
  - main: ./cmd/parecer
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X parecer/cmd.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - name_template: "parecer_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - docs/**/*
      - src: .cache/completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt

snapshot:
  version_template: '{{ envOrDefault "PARECER_VERSION" (print .Version "-SNAPSHOT-" .ShortCommit) }}'

scoops:
  - url_template: &download '{{ envOrDefault "PARECER_DOWNLOAD_URL" "https://example.com" }}/{{ .ArtifactName }}'
    homepage: &home '{{ envOrDefault "PARECER_DOWNLOAD_URL" "https://example.com" }}'
    description: &about Has a second model review your code before each push
    license: MIT
    depends: [git]
    skip_upload: true

winget:
  - url_template: *download
    homepage: *home
    publisher: parecer
    short_description: *about
    license: MIT
    dependencies:
      - package_identifier: Git.Git
    repository: {owner: parecer, name: winget-pkgs}
    skip_upload: true

homebrew_casks:
  - url:
      template: *download
    homepage: *home
    description: *about
    completions:
      bash: completions/parecer.bash
      zsh: completions/_parecer
      fish: completions/parecer.fish
    # The binary is not signed, and macOS calls an unsigned program damaged while it is in quarantine.
    hooks:
      post:
        install: |
          if OS.mac?
            system_command "/usr/bin/xattr", args: ["-dr", "com.apple.quarantine", "#{staged_path}/parecer"]
          end
    repository: {owner: parecer, name: homebrew-tap}
    skip_upload: true

changelog:
  disable: true

release:
  disable: true
