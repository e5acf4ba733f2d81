#!/usr/bin/env bash
# run.sh python ARG...   Run CPython for Windows under Wine, and exit with its status. Run as root.
# run.sh CMD...          Run a Linux command there, with `python` and `wine` on its PATH.
#
# That Python imports raygrip from the clone that this script is in. Linux's / is Z:, and what is written to
# C: or the registry is gone afterwards. It gets XR_RIG_DESKTOP (the live screen, an XWD file), XR_RIG_INPUT
# (a pipe that takes one xdotool command a line) and XR_RIG_RUNTIME (the manifest of runtime.c).
set -euo pipefail
source "$(dirname "$0")/../common.sh"
rig=$rigs/wine
project=$(realpath "$(dirname "$0")/../../..")

(($#)) || fail "usage: run.sh python ARG..."
export WINEPREFIX=$rig/tree/prefix
[[ ${XR_RIG_SETUP:-} || -f $WINEPREFIX/stamp ]] || fail "This rig is not set up. Run $(dirname "$0")/setup.sh."
isolate "$@"
start_x 1600x900
relay_input
overlay /usr/share /usr/lib
if [[ ! ${XR_RIG_SETUP:-} ]]; then  # so that runs side by side do not see each other's OpenXR runtime
    mkdir "$run"/{changes,work}
    mount -t overlay -o "lowerdir=$WINEPREFIX,upperdir=$run/changes,workdir=$run/work" xr-rig "$WINEPREFIX"
fi
mount -t tmpfs xr-rig /run  # for the socket of Wine's server
mkdir -p /run/user/0

mkdir "$run/bin"
printf '#!/bin/sh\nexec /usr/lib/wine/wine64 "$@"\n' >"$run/bin/wine"
printf '#!/bin/bash\nexec wine %q "$@"\n' "$rig/python/python.exe" >"$run/bin/python"
chmod +x "$run"/bin/*

windows() { echo "Z:${1//\//\\}"; }
unset TMPDIR  # with which Debian's Wine aborts
unset PYTHONDONTWRITEBYTECODE  # or each start compiles pyopenxr for half a minute
export PATH=$run/bin:$PATH DISPLAY=$display XDG_RUNTIME_DIR=/run/user/0 LANG=C.UTF-8
export WINESERVER=/usr/lib/wine/wineserver64 WINEDEBUG=${WINEDEBUG:--all}
# Microsoft's C runtime comes with Python, and numpy 2 needs it. No installers, menu entries or crash dialogs.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
set -a
PYTHONPATH=$(windows "$project")
# A Linux Python of the same version would give its caches the same names.
PYTHONPYCACHEPREFIX=$(windows "$rig/cache/python") NUMBA_CACHE_DIR=$(windows "$rig/cache/numba")
XR_RIG_DESKTOP=$(windows "$screen") XR_RIG_INPUT=$(windows "$run/input")
XR_RIG_RUNTIME=$(windows "$rig/runtime/runtime.json")
set +a

"$@"
