#!/usr/bin/env bash
# Runs a command on a throwaway desktop, with mounts of its own and no network but loopback.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
  isolate=(unshare --net --mount)
  [[ $EUID -eq 0 ]] || isolate+=(--map-root-user)
  exec "${isolate[@]}" bash "$0" --inside "$@"
fi
shift
PATH=$PATH:/usr/sbin:/sbin ip link set lo up
exec "$(dirname "$0")/with-desktop.sh" "$@"
