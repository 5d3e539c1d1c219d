#!/usr/bin/env bash
# A step of action.yml: finds the commit that the checked-out change starts from, and fetches it if the clone lacks it.
set -euo pipefail

# A job that only downloads plans has no checkout, and a plan needs no base.
if [[ -n $BASE || -n $BASE_REF ]] || ! git rev-parse --git-dir >/dev/null 2>&1; then exit 0; fi

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

fetch() {
  git fetch --quiet --no-tags "$@" && return
  echo "::error::ltaudit could not fetch the base. Give actions/checkout \`fetch-depth: 0\`, or let it keep its credentials."
  exit 2
}

if [[ -n $TARGET_BRANCH ]]; then
  # A shallow clone hides a commit's parents from everything but cat-file.
  read -r first second _ <<<"$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
  if [[ $second == "$PULL_REQUEST_HEAD" ]]; then
    # GitHub's own merge of the pull request. Its first parent is the merge base with the target branch.
    revision=$first
  else
    target=refs/remotes/origin/$TARGET_BRANCH
    if is_shallow; then
      fetch --unshallow origin "+refs/heads/$TARGET_BRANCH:$target" "$(git rev-parse HEAD)"
    elif ! git rev-parse --quiet --verify "$target" >/dev/null; then
      fetch origin "+refs/heads/$TARGET_BRANCH:$target"
    fi
    revision=$(git merge-base "$target" HEAD)
    # The target branch itself is checked out, as on pull_request_target. Comparing it with itself would always pass.
    if [[ $revision == "$(git rev-parse HEAD)" && $revision != "$PULL_REQUEST_HEAD" ]]; then
      echo "::error::The checkout does not hold the pull request's changes. Run ltaudit on the pull_request event."
      exit 2
    fi
  fi
else
  revision=${QUEUE_BASE:-$BEFORE_PUSH}
fi

# The first push of a branch starts from all zeros, and a scheduled run from nothing.
if [[ $revision =~ ^0*$ ]]; then exit 0; fi

if ! git cat-file -e "$revision^{tree}" 2>/dev/null; then
  if is_shallow; then fetch --depth=1 origin "$revision"; else fetch origin "$revision"; fi
fi
echo "revision=$revision" >>"$GITHUB_OUTPUT"
