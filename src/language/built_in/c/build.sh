#!/bin/sh
# Usage: build.sh GLUE.awk GLUE.h GCC OPTION...   Links the functions of entry.c with the harness.
set -eu
script=$1 header=$2
shift 2

"$@" -S entry.c -o entry.s
# A source with `main` is a program, which has failed to link. This says why.
if grep -q '^main:' entry.s; then exec "$@" entry.s -o entry.bin -lm; fi

# GCC crashes if it has to list a parameter like `int(*a)[n]`, and not if that is `int a[][n]`.
if ! "$@" -fsyntax-only -aux-info entry.aux entry.c 2>/dev/null; then
  mkdir listed
  sed -E 's/([[:alnum:]]) *\( *\* *([[:alnum:]_]+) *\) *\[/\1 \2[][/g' entry.c >listed/entry.c
  (cd listed && "$@" -fsyntax-only -aux-info ../entry.aux entry.c)
fi

# The glue needs the entry's types, and must not meet its macros.
awk -f "$script" entry.s entry.aux >glue.c
{
  "$@" -E entry.c
  "$@" -std=gnu17 -E -include "$header" glue.c
} >all.i
exec "$@" all.i judge/prepared -o entry.bin -lm
