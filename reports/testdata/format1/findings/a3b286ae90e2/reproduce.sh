#!/bin/sh
# Reproduces the finding. Exits with 1 while the fault is there, and 0 when it is not.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
irrefute opt --passes=instcombine --fault=rule-sdiv-to-ashr reduced.ll >"$work/out.ll"
cat "$work/out.ll"
# output.ll is the wrong output, which report.md explains.
instructions() { sed -n 's/ *;.*//; s/ #[0-9]*//; s/![0-9]*//g; /^  /p' "$1"; }
[ "$(instructions "$work/out.ll")" != "$(instructions output.ll)" ]
