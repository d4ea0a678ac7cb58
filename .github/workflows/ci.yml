name: Test and package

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
        include:
          - { os: ubuntu-latest, node: 20, targets: tar.gz AppImage deb }
          - { os: macos-latest, node: 24, targets: dmg }
          - { os: windows-latest, node: 24, targets: nsis }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Allow Chromium's sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - name: Fetch the official Electron
        run: node node_modules/electron/install.js
      - run: npm test
        env:
          CAIRN_TEST_NPM_INSTALLS: '1'
      - name: Package
        if: ${{ !cancelled() }}
        run: npm run package -- ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: cairn-${{ runner.os }}
          path: |
            release/*.tar.gz
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
