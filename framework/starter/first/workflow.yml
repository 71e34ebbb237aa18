# Set the repository variable QA_LANES_URL to where the tar.gz of QA Lanes can be downloaded.
name: qa-lanes

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  QA_TARGETS: codex,pi
  QA_EVIDENCE_DIR: ${{ github.workspace }}/qa-evidence

jobs:
  scenarios:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install QA Lanes and the agents
        shell: bash
        env:
          URL: ${{ vars.QA_LANES_URL }}
        run: |
          mkdir "$RUNNER_TEMP/qa-lanes"
          curl --fail --silent --show-error --location "${URL:?set the repository variable QA_LANES_URL}" |
            tar --extract --gzip --strip-components=1 --directory="$RUNNER_TEMP/qa-lanes"
          echo "$RUNNER_TEMP/qa-lanes/bin" >>"$GITHUB_PATH"
          "$RUNNER_TEMP/qa-lanes/bin/qa-install-agents"
      - name: Allow the sandbox its namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Build your server or plugin here.
      - name: Run the scenarios
        # 2 is SHIP-WITH-CAVEATS: a known defect, or a scenario that was skipped.
        run: qa-lanes run qa || test $? -eq 2
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: qa-evidence
          path: qa-evidence
          overwrite: true
