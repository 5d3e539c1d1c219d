name: ltaudit check
description: Says what a pull request does to running EC2 and EKS nodes, with annotations and a job summary.

inputs:
  paths:
    description: The plans, manifests, templates or folders to check, one a line.
    default: "."
  working-directory:
    description: The folder that the other paths start from.
    default: "."
  base:
    description: A file or folder with the old side, for output that git does not hold, such as cdk.out.
  base-ref:
    description: The git revision with the old side. By default it is the pull request's merge base.
  exclude:
    description: What to skip in folders, written as in .gitignore, one pattern a line.
  fail-on:
    description: The lowest severity that fails the step.
    default: medium
  max-nodes:
    description: Fail when the change replaces more nodes than this.
  config:
    description: The settings file. By default it is ltaudit.config.json, if there is one.
  live:
    description: With true, also read the groups and versions that the change names, using the job's AWS credentials.
    default: "false"

outputs:
  exit-code:
    description: 0 for clean, 1 for a finding, 2 when it could not run, 3 when something could not be checked.
    value: ${{ steps.check.outputs.exit-code }}
  cli:
    description: The built command, for later steps to run with node.
    value: ${{ github.action_path }}/dist/ltaudit.js

# Inputs reach the shell only as environment variables, so that none can be run as a command.
runs:
  using: composite
  steps:
    - name: Build ltaudit
      id: build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        npm run --silent build

    - name: Fetch the base
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        BASE_REF: ${{ inputs.base-ref }}
        TARGET_BRANCH: ${{ github.event.pull_request.base.ref }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/fetch-base.sh"

    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        BASE_REF: ${{ inputs.base-ref || steps.base.outputs.revision }}
        EXCLUDE: ${{ inputs.exclude }}
        FAIL_ON: ${{ inputs.fail-on }}
        MAX_NODES: ${{ inputs.max-nodes }}
        CONFIG: ${{ inputs.config }}
        LIVE: ${{ inputs.live }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/check.sh"
