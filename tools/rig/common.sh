# shellcheck shell=bash
# What the rigs share. Each is a folder of unpacked Debian 13 packages, which run.sh lays over the host's
# files in namespaces of its own. A script sets `rig` to its folder before it calls these functions.

rigs=$(realpath -m "${XR_RIG_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/raygrip-rig}")
rig=$rigs
lib=/usr/lib/$(uname -m)-linux-gnu

fail() {
    echo "$*" >&2
    exit 2
}

# Setting up

need_packages() {  # need_packages PROGRAM:PACKAGE...   Install on the host those whose program is missing.
    local pair missing=()
    for pair; do
        command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    ((${#missing[@]})) || return 0
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq \
        --no-install-recommends "${missing[@]}"
}

begin_setup() {
    if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
        fail "This rig can only be set up by root on Debian."
    fi
    unshare --net --mount --pid --fork true ||
        fail "This rig needs namespaces, which are not allowed here. A container has to be privileged."
    mkdir -p "$rig"
    exec 9>"$rig/lock"
    flock 9
    need_packages Xvfb:xvfb ip:iproute2 "$@"
}

is_stamped() {  # is_stamped FOLDER TEXT
    [[ -f $1/stamp && $(<"$1/stamp") == "$2" ]]
}

unpack() {  # unpack PACKAGE...   Into $rig/tree, with all that they depend on. The host's apt is untouched.
    local suite=trixie apt=$rig/apt codename mirror private
    is_stamped "$rig" "$suite $*" && return

    # The mirror is whichever one serves this machine's own release.
    # shellcheck source=/dev/null
    codename=$(. /etc/os-release && echo "$VERSION_CODENAME")
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
        "Release: $codename" 'Component: main' 'Identifier: Packages' | sed -n 1p)
    [[ $mirror ]] || fail "apt has no source for $codename. Add Debian's main archive to its sources."

    # An apt with its own state, which believes nothing is installed, fetches the whole closure.
    rm -rf "$apt" "$rig/tree" "$rig/stamp"
    mkdir -p "$apt"/{lists/partial,archives/partial,none} "$rig/tree"
    touch "$apt/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$apt/sources.list"
    private=(-qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts="$apt/none"
             -o Dir::State="$apt" -o Dir::State::status="$apt/status" -o Dir::Cache="$apt"
             -o Acquire::Retries=3 -o APT::Sandbox::User=root)
    apt-get "${private[@]}" --error-on=any update
    apt-get "${private[@]}" install --download-only --no-install-recommends "$@"
    find "$apt/archives" -name '*.deb' -print0 | xargs -0 -P2 -I{} dpkg-deb -x {} "$rig/tree"
    rm -rf "$apt" "$rig"/tree/usr/share/{doc,locale,man}
    echo "$suite $*" >"$rig/stamp"
}

# Running

# isolate ARGUMENT...   Start the calling script again with these, in new network, mount and PID namespaces.
# It returns only there, with an empty folder `run`. The kernel ends all that is in them when the script exits.
isolate() {
    [[ -f $rig/stamp ]] || fail "This rig is not set up. Run $(dirname "$0")/setup.sh."
    if (($$ != 1)) || [[ ! ${XR_RIG_INSIDE:-} ]]; then
        # unshare ignores SIGTERM, so this shell stays as its parent and takes it along when killed.
        XR_RIG_INSIDE=1 setpriv --pdeathsig KILL \
            unshare --net --mount --pid --mount-proc --kill-child bash "$0" "$@"
        exit
    fi
    unset XR_RIG_INSIDE DISPLAY WAYLAND_DISPLAY RAYGRIP_MODE
    trap 'exit 130' INT
    root=$rig/tree run=$rig/run
    mkdir -p "$run"
    mount -t tmpfs -o mode=700 xr-rig "$run"
    ip link set lo up
    export LIBGL_ALWAYS_SOFTWARE=1
}

await() {  # await PID LOG TEST...
    for _ in {1..600}; do
        "${@:3}" && return
        kill -0 "$1" 2>/dev/null || break
        sleep 0.05
    done
    cat "$2" >&2
    echo "The rig did not start, for the reason above." >&2
    exit 3
}

start_x() {  # start_x WIDTHxHEIGHT   Sets `display`, and `screen`: its live picture, an XWD file.
    # Only the abstract X socket is opened, and that belongs to this network namespace.
    Xvfb -displayfd 3 -screen 0 "$1x24" -fbdir "$run" -nolisten unix -nolisten tcp -noreset \
        3>"$run/display" >"$run/xvfb.log" 2>&1 &
    await $! "$run/xvfb.log" test -s "$run/display"
    display=:$(<"$run/display")
    # shellcheck disable=SC2034
    screen=$run/Xvfb_screen0
}

# Each line that is written to $run/input is a command for xdotool, which neither a Windows program nor
# a Wayland client could run on the X server that is its screen.
relay_input() {
    mkfifo "$run/input"
    DISPLAY=$display xargs -rL1 xdotool <>"$run/input" >&2 &
}

overlay() {  # overlay FOLDER...   Lay the rig's files over the host's, so that any host program runs as it is.
    local folder
    for folder; do
        mount -t overlay -o "ro,lowerdir=$root$folder:$folder" xr-rig "$folder"
    done
}

finish() {  # finish LOG COMMAND...   Exit with its status, and show the end of the log if it failed.
    local status=0
    "${@:2}" || status=$?
    ((status == 0)) || tail -n 15 "$1" | sed "s/^/$(basename "$1" .log): /" >&2
    exit $status
}
