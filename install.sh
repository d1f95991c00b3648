#!/bin/sh
# Installs a released Heimdall, once its checksum is right.
#   HEIMDALL_REPOSITORY   owner/name on GitHub
#   HEIMDALL_RELEASE_URL  or the address of a folder with a release's files; file:// works too
#   HEIMDALL_VERSION      latest (the default), or a tag such as v0.1.0
#   HEIMDALL_INSTALL_DIR  by default ~/.local/bin
set -eu

fail() {
    echo "install.sh: $*" >&2
    exit 1
}

release_url() {
    [ -n "${HEIMDALL_REPOSITORY:-}" ] || fail "set HEIMDALL_REPOSITORY (owner/name) or HEIMDALL_RELEASE_URL"
    case ${HEIMDALL_VERSION:-latest} in
        latest) echo "https://github.com/$HEIMDALL_REPOSITORY/releases/latest/download" ;;
        *) echo "https://github.com/$HEIMDALL_REPOSITORY/releases/download/v${HEIMDALL_VERSION#v}" ;;
    esac
}

# A function, so that a download of this script that was cut short runs nothing.
main() {
    case $(uname -s)-$(uname -m) in
        Linux-x86_64) platform=linux-x86_64 ;;
        Linux-aarch64 | Linux-arm64) platform=linux-aarch64 ;;
        Darwin-arm64) platform=macos-aarch64 ;;
        Darwin-x86_64) platform=macos-x86_64 ;;
        *) fail "there is no release for $(uname -sm); build it with cargo" ;;
    esac
    url=${HEIMDALL_RELEASE_URL:-$(release_url)}
    archive=heimdall-$platform.tar.gz
    folder=${HEIMDALL_INSTALL_DIR:-$HOME/.local/bin}

    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch" "$folder/.heimdall-new"' EXIT
    for file in SHA256SUMS "$archive"; do
        curl --fail --silent --show-error --location --retry 3 --proto-redir =https --output "$scratch/$file" "$url/$file" ||
            fail "cannot download $file"
    done
    expected=$(awk -v name="$archive" '{ sub(/\r$/, "") } $2 == name || $2 == "*" name { print tolower($1) }' "$scratch/SHA256SUMS")
    if command -v sha256sum > /dev/null; then found=$(sha256sum < "$scratch/$archive"); else found=$(shasum -a 256 < "$scratch/$archive"); fi
    [ -n "$expected" ] || fail "SHA256SUMS does not list $archive"
    [ "$expected" = "${found%% *}" ] || fail "$archive has the wrong checksum, so nothing was installed"

    tar -xzf "$scratch/$archive" -C "$scratch"
    mkdir -p "$folder"
    # Renamed into place, since the old one may be running.
    cp "$scratch/heimdall-$platform/heimdall" "$folder/.heimdall-new"
    chmod 755 "$folder/.heimdall-new"
    mv -f "$folder/.heimdall-new" "$folder/heimdall"
    ln -sf heimdall "$folder/heimdall-mcp"
    echo "Installed $("$folder/heimdall" --version) in $folder. \`heimdall install\` adds it to your MCP clients."
}

main
