# Writes the C that tells the harness of each function: its name, what it uses, and its types.
# It reads the entry's assembly code, and then what `gcc -aux-info` lists.

FILENAME ~ /\.s$/ {
  if ($0 ~ /^[A-Za-z_][A-Za-z0-9_$]*:/) {
    label = substr($0, 1, index($0, ":") - 1)
    is_defined[label] = 1
  } else if ($1 !~ /^\./) {
    count = split(substr($0, index($0, $1) + length($1)), words, /[^A-Za-z0-9_%]+/)
    for (at = 1; at <= count; at++) has_word[label, words[at]] = 1
  }
  next
}

# /* entry.c:1:OF */ extern int f (int *a, int n); /* (a, n) int *a; int n; */
/^\/\* entry\.c:[0-9]+:[NO]F \*\// && match($0, /[A-Za-z_][A-Za-z0-9_$]* \([^*]/) {
  name = substr($0, RSTART, RLENGTH - 3)
  if (!(name in is_defined) || !match($0, /; \/\* \([^)]*\)/)) next
  names[++functions] = name
  parameters[name] = substr($0, RSTART + 6, RLENGTH - 7)
  declarations[name] = substr($0, RSTART + RLENGTH, length($0) - RSTART - RLENGTH - 1)
  is_old[name] = $2 ~ /OF$/
}

END {
  print "void judge_describe(void) {"
  for (at = 1; at <= functions; at++) describe(names[at])
  print "}"
}

function describe(name,    at, count, each, uses) {
  for (at = 1; at <= functions; at++) if ((name, names[at]) in has_word) uses = uses " " names[at]
  print "{ __typeof__(&" name ") judge_self = " name "; {" declarations[name]
  printf "judge_function(\"%s\", \"%s\", judge_self, %d, ", name, uses, is_old[name]
  print "JUDGE_KIND(judge_self(" parameters[name] ")));"
  count = split(parameters[name], each, ", ")
  for (at = 1; at <= count; at++) print "judge_parameter(JUDGE_KIND(" each[at] "));"
  print "} }"
}
