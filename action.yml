name: Heimdall scan
description: Vet an MCP server, a package, an agent skill or a client's config without running it
branding:
  icon: shield
  color: blue

inputs:
  target:
    description: A folder, a file, a config, an npm package, pypi:NAME or a git address
    required: true
  policy:
    description: default, strict, or the path of a policy file
    default: default
  online:
    description: Whether to send the names and versions of dependencies to OSV, for their advisories
    default: "false"
  sarif:
    description: Where to write the report as SARIF too. Uploading it is left to the workflow
    default: ""
  fail-on-findings:
    description: Whether a verdict of fail fails the step. An error always does
    default: "true"
  version:
    description: The release of Heimdall to use, as latest or vX.Y.Z
    default: latest

runs:
  using: composite
  steps:
    - name: Scan
      shell: bash
      env:
        HEIMDALL_REPOSITORY: ${{ github.action_repository || github.repository }}
        HEIMDALL_VERSION: ${{ inputs.version }}
        SCAN_TARGET: ${{ inputs.target }}
        SCAN_POLICY: ${{ inputs.policy }}
        SCAN_ONLINE: ${{ inputs.online }}
        SCAN_SARIF: ${{ inputs.sarif }}
        SCAN_FAILS: ${{ inputs.fail-on-findings }}
      run: bash "$GITHUB_ACTION_PATH/scanner/action/scan.sh"
