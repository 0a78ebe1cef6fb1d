#!/bin/sh
# Usage: wrap.sh check|build GLUE SOURCE   Prints a program that calls the entry under each typing.
set -eu
part() { printf '\n#line 1 "entry.cpp"\n' && cat "judge/$1"; }

# The entry comes first, so that it has no header that it does not pay for.
name=$(cat judge/name)
part body
printf '\n;'
if [ -z "$name" ]; then
  printf 'static auto judge_make() { return %s\n; } static auto judge_entry = judge_make();' "$(part expression)"
fi
awk -F '\t' -v mode="$1" -v entry="${name:-judge_entry}" -f "$2" "$3" judge/typings
