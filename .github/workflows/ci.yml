name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages. Ubuntu has Chromium only as a snap.
    container:
      image: debian:stable
      # The embedded Postgres needs a user namespace when it is started by root.
      options: --security-opt seccomp=unconfined --security-opt apparmor=unconfined --init
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: reports
          path: |
            target/site/jacoco
            target/*-reports
            target/screenshots
