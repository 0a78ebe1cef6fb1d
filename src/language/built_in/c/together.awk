# Joins the assembly code of many sources, with each one's number after all that it defines.
# It also writes chooser.c, which runs the source that the variable JUDGE_SOURCE names.

function renamed(line,    made, word) {
  for (made = ""; match(line, /"[^"]*"|[%@]?[[:alnum:]_.]+/); line = substr(line, RSTART + RLENGTH)) {
    word = substr(line, RSTART, RLENGTH)
    made = made substr(line, 1, RSTART - 1) word ((number, word) in defined ? "_judge" number : "")
  }
  return made line
}

FNR == 1 { number = FILENAME + 0 }

FNR == 1 && FILENAME ~ /\.s$/ {
  numbers[number] = 1
  while ((getline text < FILENAME) > 0) {
    if (sub(/^\t\.comm\t/, "", text) && sub(/,.*/, "", text) || text ~ /^[[:alpha:]_.][[:alnum:]_.]*:$/ && sub(/:/, "", text)) defined[number, text] = 1
  }
  close(FILENAME)
  defined[number, "judge_describe"] = 1
}

FILENAME ~ /\.s$/ && $1 != ".file" && $1 != ".ident" { print($1 ~ /^\.(string|ascii)$/ ? $0 : renamed($0)) }

FILENAME ~ /\.aux$/ && /^\/\* [0-9]+\.c:[0-9]+:[NO]F \*\// || FILENAME ~ /\.glue$/ { print renamed($0) >"chooser.c" }

END {
  name = kind == "program" ? "main" : "judge_describe"
  print "int atoi(const char *); char *getenv(const char *);" >"chooser.c"
  if (kind == "program") for (number in numbers) print "int main_judge" number "();" >"chooser.c"
  print(kind == "program" ? "int main(int count, char **words, char **more) {" : "void judge_describe(void) {") >"chooser.c"
  print "switch (atoi(getenv(\"JUDGE_SOURCE\"))) {" >"chooser.c"
  for (number in numbers) print "case " number ": return " name "_judge" number (kind == "program" ? "(count, words, more);" : "();") >"chooser.c"
  print "} }" >"chooser.c"
  close("chooser.c")
}
