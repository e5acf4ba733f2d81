#!/usr/bin/env bash
# Unpack Debian 13's Weston, XWayland and Mesa into a folder, for run.sh. Run as root.
set -euo pipefail
source "$(dirname "$0")/../common.sh"
rig=$rigs/wayland

begin_setup xdotool:xdotool
unpack weston xwayland libwayland-cursor0 libwayland-egl1 libegl1 libegl-mesa0 libgl1 libopengl0 libgl1-mesa-dri
echo "ready: $rig"
