# Writes the C that tells the harness of each function: its name, what it uses, and its types.
# It reads the entry's assembly code, and then what `gcc -aux-info` lists.

BEGIN { functions = 0 }

FILENAME ~ /\.s$/ {
  if ($0 ~ /^[^ \t.#0-9][^ \t.]*:/) {
    label = substr($0, 1, index($0, ":") - 1)
    is_defined[label] = 1
  } else if ($1 !~ /^\./) {
    count = split(substr($0, index($0, $1) + length($1)), words, /[ \t,()@*+-]+/)
    for (at = 1; at <= count; at++) {
      has_word[label, words[at]] = 1
      # An address is written `$name`.
      if (words[at] ~ /^\$/) has_word[label, substr(words[at], 2)] = 1
    }
  }
  next
}

# /* entry.c:1:OF */ extern int f (int *a, int n); /* (a, n) int *a; int n; */
/^\/\* (entry|[0-9]+)\.c:[0-9]+:[NO]F \*\// && match($0, /[^ *()]+ \([^*]/) {
  name = substr($0, RSTART, RLENGTH - 3)
  if (!(name in is_defined) || !match($0, /; \/\* \([^)]*\)/)) next
  names[++functions] = name
  parameters[name] = substr($0, RSTART + 6, RLENGTH - 7)
  declarations[name] = substr($0, RSTART + RLENGTH, length($0) - RSTART - RLENGTH - 1)
  is_old[name] = $2 ~ /OF$/
  is_wide[name] = $0 ~ ("wchar_t [*]+" name " [(]")
}

END {
  print "void judge_describe(void) {"
  for (at = 1; at <= functions; at++) describe(names[at])
  print "}"
}

function describe(own,    place, total, each, uses) {
  for (place = 1; place <= functions; place++) if ((own, names[place]) in has_word) uses = uses " " names[place]
  print "{ __typeof__(&" own ") judge_self = " own "; {" declarations[own]
  printf "judge_function(\"%s\", \"%s\", judge_self, %d, %d, ", own, uses, is_old[own], is_wide[own]
  print "JUDGE_KIND(judge_self(" parameters[own] ")));"
  total = split(parameters[own], each, ", ")
  for (place = 1; place <= total; place++) print "judge_parameter(JUDGE_KIND(" each[place] "));"
  print "} }"
}
