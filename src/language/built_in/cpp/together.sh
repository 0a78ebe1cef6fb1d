#!/bin/sh
# Usage: together.sh GLUE TOGETHER.awk G++ OPTION...   Links 0.cpp, 1.cpp and so on into one binary.
set -eu
glue=$1 merger=$2
shift 2
case $* in *-std=c++17*) set -- "$@" -fconcepts ;; esac

if [ "$JUDGE_KIND" = function ]; then
  for source in [0-9]*.cpp; do
    (cd "${source%.cpp}" && sh ../judge/wrap.sh build "../$glue" "../$source" >main.cpp && mv main.cpp "../$source")
  done
fi

# Some errors show only once the others are gone, so each pass may find more.
: >built
for pass in 1 2 3 4; do
  rm -f unit*
  awk -f "$merger" [0-9]*.cpp 2>/dev/null || break
  for unit in unit*.cpp; do
    [ -f "$unit" ] || break 2
    numbers=${unit%.cpp}.numbers
    if "$@" -c -fno-diagnostics-show-caret "$unit" -o "made$pass$unit.o" 2>errors; then
      cat "$numbers" >>built
    elif ! grep -q '^headers:.*error' errors; then
      sed -n '/: note: /!s/^source_\([0-9]*\):.*/\1/p' errors >"$numbers"
    fi
    sed 's/$/.cpp/' "$numbers" >over
    xargs rm -f <over
  done
done

awk '{ print "extern void *judge_main_" $0 ";"; cases = cases "case " $0 ": chosen = judge_main_" $0 "; break;" }
  END {
    print "#include <stdlib.h>\nint main(int count, char **words, char **more) { void *chosen;"
    print "switch (atoi(getenv(\"JUDGE_SOURCE\"))) {" cases "} ((void (*)(int, char **, char **)) chosen)(count, words, more); }"
  }' built >chooser.cpp
[ "$JUDGE_KIND" = program ] || set -- "$@" judge/prepared
"$@" chooser.cpp made*.o -o entry.bin -Wl,--unresolved-symbols=ignore-all
cat built
