#!/usr/bin/env bash
# Unpack Wine 10, CPython 3.12 for Windows and the Windows wheels that raygrip needs, for run.sh. Run as root.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
source "$here/../common.sh"
rig=$rigs/wine
project=$(realpath "$here/../../..")

[[ $(uname -m) == x86_64 ]] || fail "The Wine rig needs an x86-64 machine."
begin_setup xdotool:xdotool gcc:gcc

# pip reads markers as Linux does, so colorama, which only Windows needs, is named here.
testing=(colorama embreex hypothesis ipykernel jsonschema pytest)
wanted="${testing[*]} $(python3 -c '
import sys, tomllib
project = tomllib.load(sys.stdin.buffer)["project"]
print(project["version"], project["entry-points"], project["dependencies"], project["optional-dependencies"]["physics"])
' <"$project/pyproject.toml")"
if ! is_stamped "$rig/python" "$wanted"; then
    command -v micromamba >/dev/null ||
        fail "The Wine rig needs micromamba, which fetches Python for Windows. Install it, and put it on PATH."
    rm -rf "$rig"/{python,mamba,pip}
    MAMBA_REGISTER_ENVS=false CONDA_PKGS_DIRS=$rig/mamba/pkgs \
        micromamba create -qy -r "$rig/mamba" -p "$rig/python" --platform win-64 \
        --override-channels -c conda-forge python=3.12
    rm -rf "$rig"/python/{bin,lib}  # Linux's layout: `lib` would be confused with `Lib`
    site=$rig/python/Lib/site-packages
    python3 -m venv "$rig/pip"  # Debian's own Python has no pip
    "$rig/pip/bin/pip" install -qq --no-compile --no-warn-conflicts --target "$site" --platform win_amd64 \
        --python-version 3.12 --only-binary=:all: "${project}[physics]" "${testing[@]}"
    rm -rf "$rig"/{mamba,pip} "$site/raygrip"  # its metadata stays, and run.sh gives the code of its own clone
    echo "$wanted" >"$rig/python/stamp"
fi

# The host's own linker writes Windows DLLs, and this one needs no library, so mingw is not needed.
wanted=$(sha256sum <"$here/runtime.c")
if ! is_stamped "$rig/runtime" "$wanted"; then
    mkdir -p "$rig/runtime"
    gcc -O2 -c -ffreestanding -fpie -fno-ident -fno-asynchronous-unwind-tables -fcf-protection=none \
        "$here/runtime.c" -o "$rig/runtime/runtime.o"
    ld -m i386pep --dll -s -e 0 --export-all-symbols "$rig/runtime/runtime.o" -o "$rig/runtime/runtime.dll"
    echo '{"file_format_version": "1.0.0", "runtime": {"library_path": "./runtime.dll"}}' >"$rig/runtime/runtime.json"
    echo "$wanted" >"$rig/runtime/stamp"
fi

unpack wine64 libgl1 libglx-mesa0 libgl1-mesa-dri fonts-dejavu-core \
    libxcursor1 libxi6 libxrandr2 libxrender1 libxinerama1 libxcomposite1 libxfixes3

prefix=$rig/tree/prefix  # in the tree, so that a new Wine gets a new one
if [[ ! -f $prefix/stamp ]]; then
    rm -rf "$prefix"
    mkdir "$prefix"
    # Unpacking runs no package scripts, so zlib, without which user32 does not load, is marked as Wine's here.
    dlls=$rig/tree$lib/wine/x86_64-windows
    cp "$rig/tree/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$dlls"
    printf 'Wine builtin DLL\0' | dd of="$dlls/zlib1.dll" bs=1 seek=64 conv=notrunc status=none
    XR_RIG_SETUP=1 bash "$here/run.sh" sh -c 'wine wineboot --init && /usr/lib/wine/wineserver64 --wait'
    for copy in "$prefix"/drive_c/windows/system32/*.dll; do  # 600 MB of duplicates
        if cmp -s "$copy" "$dlls/${copy##*/}"; then ln -f "$dlls/${copy##*/}" "$copy"; fi
    done
    cp "$rig/tree/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf" "$prefix/drive_c/windows/Fonts"
    touch "$prefix/stamp"
fi
echo "ready: $rig"
