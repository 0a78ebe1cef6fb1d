#!/bin/sh
# Usage: build.sh GO SOURCE BINARY   With an empty SOURCE, it packs a cache of the usual packages.
set -eu
export GOCACHE="$PWD/cache" GOPATH="$PWD/path" GOMEMLIMIT=off GOENV=off GOTOOLCHAIN=local
export CGO_ENABLED=0 GO111MODULE=off

if [ -z "$2" ]; then
  "$1" build bufio bytes container/heap container/list flag fmt io/ioutil math math/big math/bits \
    math/cmplx math/rand os regexp sort strconv strings time unicode unicode/utf8 encoding/json
  exec tar -cf "$3" cache
fi
tar -xmf judge/prepared --no-same-owner --no-same-permissions
exec "$1" build -ldflags='-s -w' -o "$3" "$2"
