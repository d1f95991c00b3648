#!/usr/bin/env bash
# The GitHub Action's one step. Its inputs come as variables, so that none is ever read as shell code.
set -euo pipefail

if [[ -z $SCAN_TARGET ]]; then
    echo "::error::The input 'target' is empty"
    exit 2
fi

HEIMDALL_INSTALL_DIR=$(mktemp -d "$RUNNER_TEMP/heimdall.XXXXXX")
export HEIMDALL_INSTALL_DIR
sh "$GITHUB_ACTION_PATH/install.sh"

options=("--policy=${SCAN_POLICY:-default}")
if [[ $SCAN_ONLINE == true ]]; then options+=(--online); fi
if [[ $SCAN_FAILS != true ]]; then options+=(--no-fail); fi
if [[ -n $SCAN_SARIF ]]; then
    # A SARIF file that cannot be written is a warning of the scan's, and leaves its result alone.
    mkdir -p -- "$(dirname -- "$SCAN_SARIF")" || true
    options+=("--sarif-file=$SCAN_SARIF")
fi

# The report quotes scanned text, which the runner must not take for its own commands.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT
"$HEIMDALL_INSTALL_DIR/heimdall" scan "${options[@]}" -- "$SCAN_TARGET" 2>&1
