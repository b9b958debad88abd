#!/bin/sh
# Gets a Chromium onto this machine unless it has one. The argument is the project's Python.
set -eu
python=$1

for program in "${REELPULSE_BROWSER:-chromium}" chromium-browser google-chrome google-chrome-stable
do
    if command -v "$program" >/dev/null; then exit 0; fi
done

# Debian's package brings the libraries that Chromium needs; Ubuntu's is only a stub for snap.
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
    echo "Installing Debian's chromium" >&2
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        chromium fonts-noto-cjk >/dev/null
elif [ "$(id -u)" = 0 ]; then
    "$python" -m playwright install --with-deps --no-shell chromium
elif ! "$python" -m playwright install --no-shell chromium; then
    echo "Could not download Chromium: install your system's package, or set REELPULSE_BROWSER." >&2
    exit 1
fi
