#!/bin/sh
# Usage: build.sh GO SOURCE BINARY [GLUE]   With an empty SOURCE, it packs a cache of the usual
# packages. With GLUE, the source is the harness, and the entry is a function.
set -eu
# shellcheck source=src/language/built_in/go/settings.sh
. judge/settings.sh

if [ -z "$2" ]; then
  "$1" build bufio bytes container/heap container/list flag fmt io/ioutil math math/big math/bits \
    math/cmplx math/rand os regexp sort strconv strings time unicode unicode/utf8 encoding/json
  exec tar -cf "$3" cache
fi
tar -xmf judge/prepared --no-same-owner --no-same-permissions
[ $# = 4 ] || exec "$1" build -buildmode=exe -ldflags='-s -w' -o "$3" "$2"

sh judge/wrap.sh "$4" ./judge >main.go
"$1" build -gcflags=-e -ldflags='-s -w' -o "$3" main.go 2>errors && exit
awk '!/^#/ && (!/typing_/ || !seen++)' errors >&2
# An error in the entry's own lines stands under any typing.
grep -q 'entry\.go:' errors || sed -n 's/^[./]*typing_\([0-9]*\):.*/\1/p' errors
exit 1
