# Puts each source in a namespace of its own. Those with the same headers share a unit: unit1.cpp, and so on.

function finish(    bare, unit) {
  bare = text
  gsub(/'([^'\\\n]|\\.)*'|"([^"\\\n]|\\.)*"|\/\/[^\n]*|\/\*([^*]|\*+[^*\/])*\*+\//, "", bare)
  # What one of these leaves open would take in the next source.
  if (text == "" || bare ~ /['"]|\/\*/ || gsub(/[{]/, "", bare) != gsub(/[}]/, "", bare)) return
  if (!(headers in units)) printf "#line 1 \"headers\"\n%s", headers >("unit" (units[headers] = ++count) ".cpp")
  unit = "unit" units[headers] ".cpp"
  printf "#line 1 \"source_%d\"\nnamespace judge_%d {\n%s\n%s", number, number, text, endings >unit
  printf "}\nvoid *judge_main_%d = (void *) judge_%d::main;\n", number, number >unit
  print number >("unit" units[headers] ".numbers")
}

FNR == 1 {
  finish()
  number = FILENAME + 0
  text = headers = endings = ""
}

/^[ \t]*#[ \t]*(include|import)/ { headers = headers $0 "\n"; next }
/^#line/ { next }

{ text = text $0 "\n" }

sub(/^[ \t]*#[ \t]*define[ \t]+/, "") && match($0, /^[[:alnum:]_$]+/) { endings = endings "#undef " substr($0, 1, RLENGTH) "\n" }

END { finish() }
