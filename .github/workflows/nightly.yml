name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

env:
  NIGHT: run-${{ github.run_number }}

jobs:
  work:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm
    timeout-minutes: 340
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: targets, part: targets }
          - { name: proofs, part: proofs }
          - { name: shard-1, part: campaign, shard: 1/4 }
          - { name: shard-2, part: campaign, shard: 2/4 }
          - { name: shard-3, part: campaign, shard: 3/4 }
          - { name: shard-4, part: campaign, shard: 4/4 }
    env:
      GOFLAGS: -buildvcs=false
    steps:
      - uses: actions/checkout@v5
      # A cache entry never changes, so each night saves a new one and restores the latest.
      - uses: actions/cache@v4
        with:
          path: |
            out/nightly/corpus
            out/nightly/proofs
          key: nightly-${{ matrix.name }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-${{ matrix.name }}-
      # The report decides whether the night passes; a job that failed here would save no cache.
      - run: make nightly PARTS="$PART"
        continue-on-error: true
        env:
          PART: ${{ matrix.part }}
          SHARD: ${{ matrix.shard }}
          LLVM: "22"
          CAMPAIGN_FLAGS: --seed ${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: part-${{ matrix.name }}
          path: out/nightly/${{ env.NIGHT }}
          overwrite: true

  report:
    needs: work
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v5
        with:
          pattern: part-*
          merge-multiple: true
          path: out/nightly/${{ env.NIGHT }}
      - run: go build -o bin/irrefute ./cmd/irrefute
      - run: scripts/nightly report
      # A summary may not exceed 1 MiB.
      - run: head -c 1000000 "out/nightly/$NIGHT/report.md" >>"$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: out/nightly/${{ env.NIGHT }}
          overwrite: true
