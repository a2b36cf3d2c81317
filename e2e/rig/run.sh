#!/usr/bin/env bash
# npm run e2e [-- ARGUMENTS FOR PLAYWRIGHT]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

# Installing needs the registry, so it comes before the network is taken away.
if [[ $# -eq 0 || $* == *packages* ]]; then
  TIDEMARK_TEST_PACKAGES=$(mktemp -d)
  export TIDEMARK_TEST_PACKAGES
  trap 'rm -rf "$TIDEMARK_TEST_PACKAGES"' EXIT
  bash "$here/install-packages.sh" "$TIDEMARK_TEST_PACKAGES"
fi
bash "$here/isolated.sh" playwright test "$@"
