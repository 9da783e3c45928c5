#!/bin/sh
# Usage: setup.sh GROUP...
#
# Installs the Debian packages that a job needs and that are missing, and says so. Without the
# right to install, prints the one command that does.
set -eu

core="gcc libc6-dev make pkgconf libcjson-dev"
play="$core libsdl2-dev libsdl2-ttf-dev libncurses-dev fonts-dejavu-core"
fuzz="$core libczmq-dev python3-zmq python3-rich python3-jinja2 python3-psutil python3-typedload python3-pil
    locales tzdata
    gdb git libvterm-dev libdw-dev libelf-dev libglib2.0-dev libxxhash-dev libcapstone-dev"
sanitize="$fuzz clang libclang-rt-dev dpkg-dev patch"
checks="$sanitize rustc qemu-user gcovr gcc-i686-linux-gnu libc6-dev-i386-cross"
[ "$(uname -m)" = aarch64 ] || checks="$checks gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
test="$play $sanitize g++ libcmocka-dev python3-pytest python3-pytest-xdist python3-jsonschema
    python3-pyte python3-pil python3-selenium python3-distributed python3-build python3-venv
    python3-pip python3-setuptools python3-wheel chromium chromium-driver xvfb xauth xdotool
    xterm x11-utils x11-xkb-utils ncurses-term procps git-lfs bsdgames libjemalloc2
    python3-tk libegl-mesa0 libgl1-mesa-dri lua5.4 libssl-dev python3-pexpect python3-pygame love
    lcov libc++-dev libc++abi-dev"
games="$checks libncurses-dev nethack-console angband bsdgames bubblewrap python3-pexpect
    python3-pyte $play libegl-mesa0 libgl1-mesa-dri chocolate-doom freedoom mrrescue solarwolf
    sopwith vonsh toppler starfighter"
lint="$play $fuzz libcmocka-dev clang-format clang-tidy black flake8 mypy python3-distributed
    python3-selenium shellcheck"
debian13="debootstrap debian-archive-keyring rsync"

wanted=
for group in "$@"; do
    case $group in
    play) wanted="$wanted $play" ;;
    fuzz) wanted="$wanted $fuzz" ;;
    checks) wanted="$wanted $checks" ;;
    test) wanted="$wanted $test" ;;
    games) wanted="$wanted $games" ;;
    lint) wanted="$wanted $lint" ;;
    debian13) wanted="$wanted $debian13" ;;
    *)
        echo "setup.sh: no group is called '$group'." \
            "Choose from: play fuzz checks games test lint debian13" >&2
        exit 2
        ;;
    esac
done

if ! command -v dpkg-query >/dev/null; then
    echo "setup.sh: this is not Debian. If the build fails, install the likes of:$wanted" >&2
    exit 0
fi

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
# shellcheck disable=SC2086 # one package a line
missing=$(printf '%s\n' $wanted | sort -u | grep -vxF "$installed" | paste -sd ' ' || true)
[ -n "$missing" ] || exit 0

install="apt-get update && apt-get install -y --no-install-recommends $missing"
sudo=
if [ "$(id -u)" != 0 ]; then
    if command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; then
        sudo=sudo
    else
        echo "Some packages are missing. Install them with:" >&2
        echo "  sudo sh -c '$install'" >&2
        exit 2
    fi
fi

echo "Installing $missing"
log=$(mktemp)
trap 'rm -f "$log"' EXIT
# One unreachable source must not stop the packages of the others.
if ! $sudo env DEBIAN_FRONTEND=noninteractive sh -c "apt-get update; ${install#*&& }" >"$log" 2>&1; then
    cat "$log" >&2
    echo "setup.sh: the installation failed. Try by hand: sudo sh -c '$install'" >&2
    exit 2
fi
