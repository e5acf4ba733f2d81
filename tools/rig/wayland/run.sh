#!/usr/bin/env bash
# run.sh [--scale=N] [--xwayland] CMD...   Run CMD on a private Weston, and exit with its status. Run as root.
#
# CMD has a DISPLAY only with --xwayland. Inside the Monado rig, it can reach Monado too.
# Weston's screen is a private Xvfb, since its headless backend has no mouse or keyboard. CMD gets that as
# XR_RIG_DESKTOP, a live XWD file, and XR_RIG_INPUT, a pipe that takes one xdotool command a line.
set -euo pipefail
source "$(dirname "$0")/../common.sh"
rig=$rigs/wayland

arguments=("$@") scale=1 xwayland=
while [[ ${1:-} == -* ]]; do
    case $1 in
        --scale=[1-4]) scale=${1#*=} ;;
        --xwayland) xwayland=1 ;;
        *) break ;;
    esac
    shift
done
[[ ${1:--} != -* ]] || fail "usage: run.sh [--scale=N] [--xwayland] CMD..."

isolate "${arguments[@]}"
start_x 1600x1000
relay_input
overlay /usr/share /usr/libexec "$lib"

# Weston has a /tmp of its own, for XWayland's lock and socket files. As the rig may lie in the host's /tmp,
# Weston finds its files in /run.
mount -t tmpfs xr-rig /run
home=/run/weston
mkdir -m 700 $home
cp "$root"/usr/bin/{weston,Xwayland} $home
printf '[xwayland]\npath=%s\n' $home/Xwayland >$home/weston.ini
DISPLAY=$display XDG_RUNTIME_DIR=$home \
    unshare --mount sh -c 'mount -t tmpfs weston /tmp && mkdir -m 1777 /tmp/.X11-unix && exec "$@"' - \
    $home/weston --config=$home/weston.ini --socket=wayland --backend=x11 --renderer=pixman --xwayland \
    --width=$((1600 / scale)) --height=$((1000 / scale)) --scale="$scale" --idle-time=0 >"$run/weston.log" 2>&1 &
await $! "$run/weston.log" grep -qs 'xserver listening' "$run/weston.log"
if [[ $xwayland ]]; then
    DISPLAY=$(sed -n 's/.*xserver listening on display //p' "$run/weston.log")
    export DISPLAY
fi

[[ ${XR_RIG_SERVICE_PID:-} ]] || export XDG_RUNTIME_DIR=$home  # or else Monado's socket is in it
export WAYLAND_DISPLAY=$home/wayland XDG_SESSION_TYPE=wayland XR_RIG_DESKTOP=$screen XR_RIG_INPUT=$run/input
finish "$run/weston.log" "$@"
