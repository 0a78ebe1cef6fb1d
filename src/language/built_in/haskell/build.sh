#!/bin/sh
# Usage: build.sh prepare|check|build GLUE GHC OPTION...   Makes a module of the entry for each typing.
set -eu
mode=$1 glue=$2
shift 2
cp judge/Judge.hs .

if [ "$mode" = prepare ]; then
  "$@" -c Judge.hs
  exec tar -cf entry.bin Judge.hi Judge.o
fi
tar -xmf judge/prepared --no-same-owner --no-same-permissions

awk -F '\t' -f "$glue" judge/typings
if [ "$mode" = check ]; then
  "$@" -O0 --make -fno-code -fwrite-interface -fkeep-going Typing*.hs 2>errors && exit
else
  "$@" --make -fkeep-going Main.hs -o entry.bin 2>errors && exit
fi
awk '/^-fkeep/ || /^[^ ].*: error/ && seen++ { exit } NF' errors >&2
# No type mends these.
if grep -Eq 'parse error|[Nn]ot in scope|Could not find module' errors; then exit 1; fi
for module in Typing*.hs; do
  number=${module#Typing}
  [ -f "${module%.hs}.hi" ] || echo "${number%.hs}"
done
