# shellcheck shell=sh
# Keeps Go in the scratch folder, and from the network.
export GOCACHE="$PWD/cache" GOPATH="$PWD/path" GOMEMLIMIT=off GOENV=off GOTOOLCHAIN=local
export CGO_ENABLED=0 GO111MODULE=off
