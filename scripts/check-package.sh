#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from a git URL, and uses it as a consumer would.
# The tarball holds the working tree; the git install holds the last commit.
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Nothing here may reach AWS.
unset "${!AWS_@}"
export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_EC2_METADATA_DISABLED=true
export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null AWS_ENDPOINT_URL=http://127.0.0.1:9
export CDK_DISABLE_CLI_TELEMETRY=true CDK_DISABLE_VERSION_CHECK=true
export npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true npm_config_loglevel=error

fail() {
  echo "check-package: $*" >&2
  exit 1
}

locked() {
  echo "$1@$(node -p 'require(process.argv[1]).version' "$repo/node_modules/$1/package.json")"
}

check_contents() {
  local others tests
  others=$(find node_modules -mindepth 1 -maxdepth 1 ! -name '.*' ! -name ltaudit)
  [ -z "$others" ] || fail "a CLI-only install brought other packages: $others"
  tests=$(find node_modules/ltaudit -name test -o -name '*.test.*')
  [ -z "$tests" ] || fail "the package holds tests: $tests"
  [ -s node_modules/ltaudit/dist/THIRD-PARTY-NOTICES.txt ] || fail 'the package has no third-party notices'
  grep -q 'pkg:npm/%40aws-sdk/client-ec2@' node_modules/ltaudit/dist/sbom.cdx.json || fail 'the package has no SBOM'
}

check_cli() {
  node - >versions.json <<'JS'
const version = (number) => ({
  LaunchTemplateId: 'lt-0123456789abcdef0',
  LaunchTemplateName: 'web',
  VersionNumber: number,
  DefaultVersion: number === 1,
  CreateTime: new Date(Date.now() - (4 - number) * 3_600_000),
  CreatedBy: 'arn:aws:iam::111122223333:user/deployer',
  LaunchTemplateData: { InstanceType: 'm7g.large', MetadataOptions: { HttpTokens: 'required' } },
});
console.log(JSON.stringify({ LaunchTemplateVersions: [1, 2, 3].map(version) }));
JS
  # Findings may set the exit code, so the report is what is judged.
  node_modules/.bin/ltaudit scan --from versions.json --format json >report.json || true
  node -e 'process.exit(require("./report.json").findings.some(({ rule }) => rule === "noop-versions") ? 0 : 1)' ||
    fail 'the CLI did not find the no-op versions'
}

# This runs before aws-cdk-lib is installed, and check_contents has shown that it is not there.
check_template() {
  echo '{ "email": ["owner@example.com"], "mute": [{ "rule": "version-*", "reason": "a test" }] }' >org.json
  node_modules/.bin/ltaudit template --config org.json --output out 2>template.log ||
    fail "template did not run: $(cat template.log)"
  node - "$repo/node_modules/fflate" <<'JS' || fail 'template wrote nothing that can be deployed'
const assert = require('node:assert');
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { unzipSync } = require(process.argv[2]);
const { Parameters, Resources } = require('./out/template.json');
assert.equal(Parameters.Email.Default, 'owner@example.com');
const zips = Object.values(Resources).flatMap(({ Properties }) => Properties.Code?.S3Key ?? []);
assert.equal(zips.length, 2);
for (const zip of zips) {
  mkdirSync(zip);
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(`out/${zip}`)))) writeFileSync(`${zip}/${name}`, bytes);
  assert.equal(typeof require(`./${zip}/index.js`).handler, 'function');
}
assert.equal(require(`./${zips[0]}/ltaudit.config.json`).mute[0].reason, 'a test');
JS
}

check_construct() {
  npm install "$(locked aws-cdk-lib)" "$(locked constructs)" >/dev/null
  local body="
const app = new App({ outdir: 'cdk.out', context: { '@aws-cdk/core:validateAgainstDefaultRules': true } });
const audit = new LaunchTemplateAudit(new Stack(app, 'Own'), 'Audit', {
  email: ['owner@example.com'],
  slackSecret: 'hook',
  eventBus: 'ops',
  tags: { team: 'platform' },
  permissionsBoundary: 'rails',
  config: { skipSources: ['events'], alertLevel: 'high', mute: [{ rule: 'version-*', reason: 'a test' }] },
});
if (!audit.table.tableName || !audit.topic.topicArn || !audit.function.functionArn) throw new Error('not exposed');
app.synth();"
  echo "import { App, Stack } from 'aws-cdk-lib'; import { LaunchTemplateAudit } from 'ltaudit'; $body" >app.mjs
  echo "const { App, Stack } = require('aws-cdk-lib'), { LaunchTemplateAudit } = require('ltaudit'); $body" >app.cjs

  local app asset
  for app in app.mjs app.cjs; do
    rm -rf cdk.out
    node "$app" || fail "$app did not synthesize"
    grep -q LtauditTableName cdk.out/Own.template.json || fail "$app made no table"
    grep -q 'a test' cdk.out/asset.*/ltaudit.config.json || fail "$app shipped no settings"
    for asset in cdk.out/asset.*/; do
      node -e 'process.exit(typeof require(process.argv[1]).handler === "function" ? 0 : 1)' "$PWD/${asset}index.js" ||
        fail "$asset exports no handler"
    done
  done

  # The expected error shows that the props have real types, and have not decayed to "any".
  printf '%s\n' '// @ts-expect-error' "new LaunchTemplateAudit(app, 'Wrong', { config: { alertLevel: 'loud' } });" |
    cat app.mjs - | tee app.mts >app.cts
  "$repo/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target esnext app.mts app.cts ||
    fail 'the declarations do not compile for a consumer'
}

check_install() {
  echo "check-package: installing from $1"
  mkdir "$work/$1"
  cd "$work/$1"
  echo '{ "private": true }' >package.json
  npm install "$2" >/dev/null
  check_contents
  check_cli
  check_template
  check_construct
}

(cd "$repo" && npm pack --pack-destination "$work" >/dev/null)
check_install tarball "$work"/ltaudit-*.tgz
check_install git "git+file://$repo"
echo 'check-package: passed'
