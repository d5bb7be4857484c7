name: Test and build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      # This fails if the official Electron cannot be had, so no other runtime gets into a release.
      - run: npx install-electron

      - name: Test on Linux
        if: runner.os == 'Linux'
        run: |
          # Ubuntu refuses Chromium's sandbox the user namespaces that it needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - name: Test on macOS
        if: runner.os == 'macOS'
        run: npm test
      # The other end-to-end tests rely on signals and a POSIX shell.
      - name: Test on Windows
        if: runner.os == 'Windows'
        run: npm test -- packaged window-timeline window-tools window-forms window-check cli-commands cli-http-faults

      - run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: false
      - uses: actions/upload-artifact@v5
        with:
          name: tapline-${{ runner.os }}
          path: dist/Tapline-*
          if-no-files-found: error
