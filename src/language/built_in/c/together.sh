#!/bin/sh
# Usage: together.sh GLUE.awk GLUE.h TOGETHER.awk GCC OPTION...   Links 0.c, 1.c and so on into one binary.
# Each is compiled apart, so that no macro or declaration of one meets another.
set -eu
script=$1 header=$2 merger=$3
shift 3

files=''
for source in [0-9]*.c; do
  number=${source%.c}
  "$@" -S -aux-info "$number.aux" "$source" 2>/dev/null || continue
  echo "$number"
  if [ "$JUDGE_KIND" = function ]; then
    awk -f "$script" "$number.s" "$number.aux" >"$number.glue"
    files="$files $number.s $number.aux $number.glue"
  else
    files="$files $number.s"
  fi
done
[ -n "$files" ]

# shellcheck disable=SC2086 # The names have no blanks.
awk -v kind="$JUDGE_KIND" -f "$merger" $files >all.s
[ "$JUDGE_KIND" = program ] || set -- "$@" judge/prepared
exec "$@" -std=gnu17 -include "$header" chooser.c all.s -o entry.bin -lm -Wl,--unresolved-symbols=ignore-all
