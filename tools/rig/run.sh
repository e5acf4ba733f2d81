#!/usr/bin/env bash
# run.sh CMD...   Run CMD against a private Monado, and exit with CMD's status. Run as root.
#
# Everything lives in new network, mount and PID namespaces. The remote driver's port is thus
# reachable only from inside, and the kernel ends every process started here when CMD exits.
# CMD also gets XR_RIG_SERVICE_PID, XR_RIG_LOG, XR_RIG_SCREEN (the live screen, an XWD file) and
# XR_RIG_RESTART: a program that kills Monado if it still runs, starts it afresh and prints its PID.
set -euo pipefail
source "$(dirname "$0")/common.sh"

(($#)) || fail "usage: run.sh CMD..."
isolate "$@"
start_x 960x540
# Monado's client library needs Debian 13's glibc, and the app must share the service's Mesa.
overlay "$lib"

export DISPLAY=$display XDG_RUNTIME_DIR=$run
export XR_RUNTIME_JSON=$root/usr/share/openxr/1/openxr_monado.json
export __EGL_VENDOR_LIBRARY_DIRS=$root/usr/share/glvnd/egl_vendor.d
export XR_RIG_LOG=$run/monado.log XR_RIG_SCREEN=$screen

restart_service() {
    if [[ -f $run/service.pid ]]; then
        local old
        old=$(<"$run/service.pid")
        kill -KILL "$old" 2>/dev/null || true
        while kill -0 "$old" 2>/dev/null; do sleep 0.01; done
    fi
    rm -f "$run/monado_comp_ipc" "$XR_RIG_LOG"  # or the waits below would see the old ones
    # Without setpriv, Monado would give a thread real-time priority 99 on the machine.
    env LD_LIBRARY_PATH="$lib/blas:$lib/lapack:$root/usr/lib" XDG_CONFIG_HOME="$run" \
        VK_DRIVER_FILES="$(echo "$root"/usr/share/vulkan/icd.d/lvp_icd*.json)" \
        P_OVERRIDE_ACTIVE_CONFIG=remote XRT_NO_STDIN=1 XRT_COMPOSITOR_FORCE_XCB=1 \
        XRT_COMPOSITOR_SCALE_PERCENTAGE="${XRT_COMPOSITOR_SCALE_PERCENTAGE:-50}" \
        setpriv --bounding-set -sys_nice --inh-caps -sys_nice \
        "$root/usr/bin/monado-service" >"$XR_RIG_LOG" 2>&1 &
    echo $! >"$run/service.pid"
    await $! "$XR_RIG_LOG" test -S "$run/monado_comp_ipc"
    await $! "$XR_RIG_LOG" grep -q 'Listening on port' "$XR_RIG_LOG"
    echo $!
}

export XR_RIG_RESTART=$run/restart
{
    echo '#!/usr/bin/env bash'
    echo 'set -euo pipefail'
    declare -p root lib run DISPLAY XDG_RUNTIME_DIR XR_RIG_LOG
    declare -f await restart_service
    echo restart_service
} >"$XR_RIG_RESTART"
chmod +x "$XR_RIG_RESTART"
XR_RIG_SERVICE_PID=$("$XR_RIG_RESTART")
export XR_RIG_SERVICE_PID

finish "$XR_RIG_LOG" "$@"
