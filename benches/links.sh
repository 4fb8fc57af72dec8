#!/usr/bin/env bash
# Times shell commands that call HMMER: with the real programs, and through our links. MALLEUS names the binary.
set -euo pipefail
export LC_ALL=C

if (($# == 0)); then
    echo "usage: $0 COMMAND...   (such as 'hmmsearch --cpu 2 profiles.hmm proteins.fa')" >&2
    exit 2
fi
links=$(mktemp -d)
trap 'rm -rf "$links"' EXIT
"${MALLEUS:-${CARGO_TARGET_DIR:-$(dirname "$0")/../target}/release/malleus}" link-hmmer -q "$links"

seconds() {
    local start=$EPOCHREALTIME
    PATH=$1 bash -e -c "$2" >/dev/null || exit
    awk "BEGIN { print $EPOCHREALTIME - $start }"
}

printf 'malleus\thmmer\tratio\tcommand\n'
for command in "$@"; do
    # Of three runs in turns, the one with the middle ratio.
    middle=$(for _ in 1 2 3; do
        ours=$(seconds "$links:$PATH" "$command") && theirs=$(seconds "$PATH" "$command") || exit
        awk "BEGIN { printf \"%.3f\t%.3f\t%.1f\n\", $ours, $theirs, $theirs / $ours }"
    done | sort -g -k3 | sed -n 2p)
    printf '%s\t%s\n' "$middle" "$command"
done
