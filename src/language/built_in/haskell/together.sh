#!/bin/sh
# Usage: together.sh GLUE GHC OPTION...   Makes a module of each of 0.hs, 1.hs and so on, and links them.
set -eu
glue=$1
shift
cp judge/Judge.hs .
tar -xmf judge/prepared --no-same-owner --no-same-permissions

for source in [0-9]*.hs; do
  number=${source%.hs}
  if [ "$JUDGE_KIND" = function ]; then
    (cd "$number" && awk -F '\t' -f "../$glue" judge/typings)
    sed "s/^module Typing0 /module Source$number /" "$number/Typing0.hs"
  else
    awk -v head="module Source$number (judgeCall) where" '!/^[{]-#/ && !done++ { print head }
      { sub(/^module +[A-Za-z.]+ *([(][^)]*[)])? *where/, ""); print }
      END { print "judgeCall = main >> return () :: IO ()" }' "$source"
  fi >"Source$number.hs"
done

# An error among a module's imports stops GHC before it has compiled any.
for _ in 1 2 3; do
  "$@" --make -fkeep-going Source*.hs 2>errors && break
  for made in Source*.o; do [ ! -f "$made" ] || break 2; done
  sed -n 's/^\(Source[0-9]*\.hs\):.*/\1/p' errors >refused
  xargs rm -f <refused
done

imports='' calls='' serve=''
[ "$JUDGE_KIND" = program ] || serve='Judge.serve . pure $'
for made in Source*.o; do
  module=${made%.o}
  imports="$imports;import qualified $module" calls="$calls\"${module#Source}\" -> $serve $module.judgeCall;"
  echo "${module#Source}"
done
printf '%s\n' "import System.Environment;import qualified Judge$imports" \
  "main = do { number <- getEnv \"JUDGE_SOURCE\"; case number of { $calls } }" >Main.hs
exec "$@" --make Main.hs -o entry.bin
