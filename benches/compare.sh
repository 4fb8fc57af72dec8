#!/usr/bin/env bash
# Times `malleus search` beside hmmsearch, and beside pyhmmer if python3 has it. MALLEUS names the binary.
set -euo pipefail
export LC_ALL=C

if (($# < 2 || $# > 3)); then
    echo "usage: $0 PROFILES TARGETS [THREADS]   (protein profiles and FASTA, plain or gzipped)" >&2
    exit 2
fi
threads=${3:-1}
malleus=${MALLEUS:-${CARGO_TARGET_DIR:-$(dirname "$0")/../target}/release/malleus}
for program in "$malleus" hmmsearch; do
    command -v "$program" >/dev/null || { echo "$0: $program is missing" >&2; exit 1; }
done

# hmmsearch cannot rewind gzip for a second profile, so every program gets plain files.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
profiles=$work/profiles.hmm targets=$work/targets.fa hits=$work/hits.tbl
gzip -dcf <"$1" >"$profiles"
gzip -dcf <"$2" >"$targets"

# Prints a row for a command that writes $hits. Times are relative to that of the first row.
measure() {
    local name=$1 TIMEFORMAT=%3R seconds
    shift
    { time "$@" >/dev/null 2>&3; } 3>&2 2>"$work/seconds"
    seconds=$(<"$work/seconds")
    : "${first:=$seconds}"
    awk -v name="$name" -v seconds="$seconds" -v first="$first" '!/^#/ { hits++ }
        END { printf "%s\t%.3f\t%.2f\t%d\n", name, seconds, seconds / first, hits }' "$hits"
}

printf 'program\tseconds\tratio\thits\n'
measure malleus "$malleus" search -q -t "$threads" -E 0.01 --tblout "$hits" "$profiles" "$targets"
# --cpu counts workers beside the thread that reads.
measure hmmsearch hmmsearch --cpu $((threads > 1 ? threads : 0)) --noali -E 0.01 --tblout "$hits" "$profiles" "$targets"
if python3 -c 'import pyhmmer' 2>/dev/null; then
    measure pyhmmer python3 -c '
import sys, pyhmmer
profiles, targets, table, threads = sys.argv[1:]
block = pyhmmer.easel.SequenceFile(targets, digital=True, alphabet=pyhmmer.easel.Alphabet.amino()).read_block()
with open(table, "wb") as out:
    for hits in pyhmmer.hmmsearch(pyhmmer.plan7.HMMFile(profiles), block, cpus=int(threads), E=0.01):
        hits.write(out, header=False)
' "$profiles" "$targets" "$hits" "$threads"
fi
