#!/bin/sh
# Usage: together.sh GO GLUE HARNESS   Makes a package of each of 0.go, 1.go and so on, and links them.
set -eu
# shellcheck source=src/language/built_in/go/settings.sh
. judge/settings.sh
tar -xmf judge/prepared --no-same-owner --no-same-permissions

for source in [0-9]*.go; do
  number=${source%.go}
  [ "$JUDGE_KIND" = program ] || (cd "$number" && sh ../judge/wrap.sh "../$2" ../judge >"../$source")
  mkdir "source$number"
  awk '!done { done = sub(/^[ \t]*package[ \t]+main/, "package entry") } 1
    END { print done ? "var JudgeMain = main" : "not a program" }' "$source" >"source$number/entry.go"
done

# One package that cannot be loaded would keep the others from being compiled.
"$1" list -e -f '{{if not (or .Incomplete .Error .DepsErrors)}}{{.Dir}}{{end}}' ./source* >folders
sed 's|.*/|./|' folders >loaded
xargs "$1" build <loaded 2>errors || true
awk -F /source 'FILENAME == "errors" { if (/^# /) failed[$NF]; next } !($NF in failed) { print $NF }' errors loaded >built

awk 'BEGIN { print "package main\nimport \"os\"" }
  { print "import source" $0 " \"./source" $0 "\""; mains = mains "\"" $0 "\": source" $0 ".JudgeMain," }
  END { print "func main() { map[string]func(){" mains "}[os.Getenv(\"JUDGE_SOURCE\")]() }" }' built >main.go
"$1" build -ldflags='-s -w' -o entry.bin main.go
cat built
