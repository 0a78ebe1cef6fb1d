#!/bin/sh
# Usage: build.sh GO SOURCE BINARY [GLUE]   With an empty SOURCE, it packs a cache of the usual
# packages. With GLUE, the source is the harness, and the entry is a function.
set -eu
export GOCACHE="$PWD/cache" GOPATH="$PWD/path" GOMEMLIMIT=off GOENV=off GOTOOLCHAIN=local
export CGO_ENABLED=0 GO111MODULE=off

if [ -z "$2" ]; then
  "$1" build bufio bytes container/heap container/list flag fmt io/ioutil math math/big math/bits \
    math/cmplx math/rand os regexp sort strconv strings time unicode unicode/utf8 encoding/json
  exec tar -cf "$3" cache
fi
tar -xmf judge/prepared --no-same-owner --no-same-permissions
[ $# = 4 ] || exec "$1" build -ldflags='-s -w' -o "$3" "$2"

part() { printf '\n//line entry.go:1:1\n' && cat "judge/$1"; }
{
  printf 'package main\nimport judgeHarness "./judge"'
  part imports
  part body
  printf '\nfunc main() {'
  part statements
  name=$(cat judge/name)
  [ -n "$name" ] || printf '\njudgeEntry :=%s' "$(part expression)"
  awk -F '\t' -v entry="${name:-judgeEntry}" -f "$4" judge/typings
} >main.go
"$1" build -gcflags=-e -ldflags='-s -w' -o "$3" main.go 2>errors && exit
awk '!/^#/ && (!/typing_/ || !seen++)' errors >&2
# An error in the entry's own lines stands under any typing.
grep -q 'entry\.go:' errors || sed -n 's/^[./]*typing_\([0-9]*\):.*/\1/p' errors
exit 1
