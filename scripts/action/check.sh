#!/usr/bin/env bash
# A step of action.yml: runs `ltaudit check` once, for both the annotations and the job summary.
set -euo pipefail

args=(--format=github "--summary=$GITHUB_STEP_SUMMARY")
option() { if [[ -n $2 ]]; then args+=("$1=$2"); fi; }

option --base "$BASE"
option --base-ref "$BASE_REF"
option --fail-on "$FAIL_ON"
option --max-nodes "$MAX_NODES"
option --config "$CONFIG"
while read -r pattern; do option --exclude "$pattern"; done <<<"${EXCLUDE//$'\r'/}"
case $LIVE in
  true) args+=(--live) ;;
  false | '') ;;
  *) echo '::error::The input live must be true or false.' && exit 2 ;;
esac
args+=(--)
while read -r path; do if [[ -n $path ]]; then args+=("$path"); fi; done <<<"${PATHS//$'\r'/}"

code=0
node "$GITHUB_ACTION_PATH/dist/ltaudit.js" check "${args[@]}" || code=$?
if [[ $code == 2 ]]; then
  printf '### ltaudit check\n\nIt could not run, so nothing was checked. The log of this step says why.\n' >>"$GITHUB_STEP_SUMMARY"
fi
echo "exit-code=$code" >>"$GITHUB_OUTPUT"
exit "$code"
