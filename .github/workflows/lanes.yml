# Builds the lanes once, runs them in shards, and judges all evidence against one plan.
# Make the job "verdict" and the shards required checks. docs/ci.md explains each part.
name: lanes

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: 17 3 * * 1
  workflow_dispatch:
    inputs:
      scenarios:
        description: A regex of scenario names
        default: .

permissions:
  contents: read

env:
  LANES: ^(task|team|daemon|thread|resilience)$
  SCENARIOS: ${{ inputs.scenarios || '.' }}
  QA_TARGETS: codex,pi
  QA_AGENT_CACHE: /opt/qa-agents
  # Without the attempt's number, so that a job which is run again adds to the same run.
  QA_RUN_ID: github-${{ github.run_id }}

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-22.04
    container: node:24-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ${{ env.QA_AGENT_CACHE }}
          key: agents-${{ runner.arch }}-${{ hashFiles('targets/*/package-lock.json') }}
      - id: set-up
        name: Install the packages and agents, and build
        run: scripts/lanes -N
      - name: Plan
        run: |
          ctest --test-dir build -L "$LANES" -R "$SCENARIOS" --show-only=json-v1 >plan.json
          tar -cf lanes.tar --exclude='*.dir' --exclude='*.a' build plan.json
      - uses: actions/upload-artifact@v4
        with:
          name: lanes
          path: lanes.tar
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-22.04
    container:
      image: node:24-bookworm
      # What the isolation tier namespaces needs; see docs/isolation.md.
      options: >-
        --security-opt seccomp=unconfined
        --security-opt apparmor=unconfined
        --security-opt systempaths=unconfined
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: ${{ env.QA_AGENT_CACHE }}
          key: agents-${{ runner.arch }}-${{ hashFiles('targets/*/package-lock.json') }}
      - id: set-up
        name: Install what the cache did not bring
        run: |
          scripts/install-packages lanes
          scripts/install-agents
      - uses: actions/download-artifact@v4
        with:
          name: lanes
      - name: Run this shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
          QA_EVIDENCE_DIR: evidence
        run: |
          tar -xf lanes.tar
          ctest --test-dir build -L "$LANES" -R "$SCENARIOS" -I "$SHARD,,$SHARDS" -FA qa-lanes \
            --parallel "$(nproc)" --repeat until-pass:2 --output-on-failure
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: evidence-${{ matrix.shard }}-${{ github.run_attempt }}
          path: evidence

  verdict:
    needs: [build, shard]
    # GitHub counts a skipped job as a success, so this one always runs.
    if: ${{ always() }}
    runs-on: ubuntu-22.04
    container: node:24-bookworm
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - id: set-up
        name: Install the libraries
        run: scripts/install-packages lanes
      - uses: actions/download-artifact@v4
        with:
          name: lanes
      - uses: actions/download-artifact@v4
        with:
          pattern: evidence-*
          path: evidence
      - name: Judge
        run: |
          tar -xf lanes.tar
          mkdir -p evidence
          status=0
          build/bin/qa-lanes report evidence --plan plan.json --fail-on flaky --out report || status=$?
          cat report/report.md >>"$GITHUB_STEP_SUMMARY"
          # 2 is SHIP-WITH-CAVEATS: here, only skips and known defects.
          ((status == 0 || status == 2))
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
          overwrite: true

  all-agents:
    if: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    runs-on: ubuntu-22.04
    container:
      image: node:24-bookworm
      options: >-
        --security-opt seccomp=unconfined
        --security-opt apparmor=unconfined
        --security-opt systempaths=unconfined
    timeout-minutes: 90
    env:
      QA_EVIDENCE_DIR: ${{ github.workspace }}/evidence
    steps:
      - uses: actions/checkout@v4
      # The agents are not cached: some may be installed and run, but not passed on.
      - name: Run the lanes on every agent
        run: scripts/all-agents -R "$SCENARIOS"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: all-agents
          path: evidence
          overwrite: true
