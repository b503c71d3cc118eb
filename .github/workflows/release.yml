name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # Bun makes machine code only for the system that it runs on, so each executable is built and tested on its own.
  executable:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: linux-x64 }
          - { os: ubuntu-24.04-arm, target: linux-arm64 }
          - { os: macos-15, target: darwin-arm64 }
          - { os: macos-15-intel, target: darwin-x64 }
          - { os: windows-2025, target: windows-x64, extension: .exe }
          - { os: windows-11-arm, target: windows-arm64, extension: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - run: npm ci
      - run: npm run build:executable
      - run: npm run test:executable
      - run: mv "dist/bin/pack${{ matrix.extension }}" "pack-${{ matrix.target }}${{ matrix.extension }}"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: pack-${{ matrix.target }}${{ matrix.extension }}
          if-no-files-found: error

  release:
    needs: executable
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum pack-* > SHA256SUMS
      - name: Attach the executables and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" pack-* SHA256SUMS
