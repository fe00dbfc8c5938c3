name: Test

on:
  push:
    branches: ['**']
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: node:20-bookworm
      # The suite with the real Tailscale makes a network namespace of its own.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      # This starts the packaged app too. Wine wants a home folder that its user owns.
      - run: export HOME=/root && git config --global --add safe.directory "$PWD" && bash .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci && npx install-electron && node test/support/fetch-model.js
      - name: Package the app, start it, and search it over stdio
        run: npx playwright test --config=test/e2e packaged.spec
      # With CI set, a suite that needs one of Linux's tools would fail, where it should be skipped.
      - if: ${{ !cancelled() }}
        run: CI=false npm test --ignore-scripts
