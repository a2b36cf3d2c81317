#!/usr/bin/env bash
# Runs a command on a throwaway desktop, in a network namespace that has only loopback.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
  isolate=(unshare --net)
  [[ $EUID -eq 0 ]] || isolate+=(--map-root-user)
  exec "${isolate[@]}" bash "$0" --inside "$@"
fi
shift
PATH=$PATH:/usr/sbin:/sbin ip link set lo up
exec "$(dirname "$0")/with-desktop.sh" "$@"
