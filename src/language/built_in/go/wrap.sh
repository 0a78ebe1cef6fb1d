#!/bin/sh
# Usage: wrap.sh GLUE HARNESS   Prints a program that serves the entry through the package HARNESS.
set -eu
part() { printf '\n//line entry.go:1:1\n' && cat "judge/$1"; }

printf 'package main\nimport judgeHarness "%s"' "$2"
part imports
part body
printf '\nfunc main() {'
part statements
name=$(cat judge/name)
[ -n "$name" ] || printf '\njudgeEntry :=%s' "$(part expression)"
awk -F '\t' -v entry="${name:-judgeEntry}" -f "$1" judge/typings
