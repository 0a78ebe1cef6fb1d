#!/bin/sh
# Usage: build.sh check|build GLUE G++ OPTION...   Compiles the entry with a call for each typing.
set -eu
mode=$1 glue=$2
shift 2
case $* in *-std=c++17*) set -- "$@" -fconcepts ;; esac

sh judge/wrap.sh "$mode" "$glue" entry.cpp >main.cpp
if [ "$mode" = check ]; then
  "$@" -fsyntax-only -fno-diagnostics-show-caret main.cpp 2>errors && exit
else
  "$@" main.cpp -xnone judge/prepared -o entry.bin 2>errors && exit
fi
# No pipe is used, since the end of its first command can interrupt the start of its second.
awk '/error|undefined/ && !seen[$0]++ && shown++ < 3' errors >&2
sed -n 's/^typing_\([0-9]*\):.*/\1/p' errors
exit 1
