#!/bin/sh
# Usage: demo.sh PROGRAM
# Shows a sample scanned, masked and restored, with a vault that is thrown away afterwards.
set -eu

scrim=$1
sample=examples/ticket.txt
SCRIM_HOME=$(mktemp -d)
export SCRIM_HOME
trap 'rm -rf "$SCRIM_HOME"' EXIT
trap 'exit 130' INT TERM

step() {
    printf '\n# %s\n$ %s\n' "$1" "$2"
}

step "Find the personal data in an invented support ticket." "$scrim scan $sample"
"$scrim" scan "$sample" || [ $? = 1 ]

step "Swap it for placeholders. This is what a cloud model would see." "$scrim mask $sample | tee masked.txt"
"$scrim" mask "$sample" >"$SCRIM_HOME/masked.txt"
cat "$SCRIM_HOME/masked.txt"

step "Put it back, from the encrypted vault on this machine." "$scrim restore masked.txt"
"$scrim" restore "$SCRIM_HOME/masked.txt" >"$SCRIM_HOME/restored.txt"
cat "$SCRIM_HOME/restored.txt"
cmp "$sample" "$SCRIM_HOME/restored.txt"

printf '\n# That is the original, byte for byte. Now try your own text:\n$ git log | %s mask\n$ %s --help\n' \
    "$scrim" "$scrim"
