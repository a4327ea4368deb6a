name: ci
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian 12 has GCC 11, Clang 14 and a hipcc. Some steps make mount namespaces and a chroot.
    container:
      image: debian:12
      options: --privileged
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
  packages:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/build-and-run --version
      - run: cpack --config build/CPackConfig.cmake -B dist
      - run: .ci/portable-wheel
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.whl
  windows:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: .ci/windows
      - uses: actions/upload-artifact@v4
        with:
          name: packages-windows
          path: |
            dist/*.zip
            dist/*.whl
