# Reads the entry and then the typings, and writes a function for each typing that calls the entry.

FILENAME == ARGV[1] {
  if (sub(/^[ \t]*#[ \t]*define[ \t]+/, "") && match($0, /^[[:alnum:]_$]+/)) macros[substr($0, 1, RLENGTH)]
  next
}

{
  count = FNR
  taken = shown = ""
  call = entry "("
  for (at = 3; at <= NF; at++) {
    if ($at == "") {
      call = call ")("
      continue
    }
    type = $at
    if (sub(/^=/, "", type)) type = "judge::Declared<void(" type ")>"
    else for (left = type; match(left, /ostringstream|valarray|string|vector|list|deque|set|map|pair|tuple|optional/); left = substr(left, RSTART + RLENGTH)) {
      used[substr(left, RSTART, RLENGTH)]
    }
    if (mode == "check") taken = taken type "& judge_" at " = judge::any<" type ">(); "
    else taken = taken "judge::Argument<" type "> judge_" at "; "
    shown = shown "judge_" at ".show(); "
    call = call (call ~ /\($/ ? "" : ", ") "judge_" at (mode == "check" ? "" : ".judge_value")
  }
  if (mode == "check") body[count] = taken call ");"
  else body[count] = taken "judge::start(); " call "), judge::Result(); " shown
}

END {
  # The headers must not meet the entry's macros, though its parameters' types may need them.
  print "\n#line 1 \"the call\""
  for (name in macros) printf "#pragma push_macro(\"%s\")\n#undef %s\n", name, name
  for (name in used) printf "#include <%s>\nnamespace judge_typings { using std::%s; }\n", name == "pair" ? "utility" : name == "ostringstream" ? "sstream" : name, name
  print "#include \"judge/harness.hpp\"\nnamespace judge_typings {"
  for (number = 0; number < count; number++) printf "void judge_typing_%d();\n", number
  printf "}\nint main(int, char **words) { void (*calls[])() = {"
  for (number = 0; number < count; number++) printf "judge_typings::judge_typing_%d, ", number
  print "}; judge::serve(calls, words[1]); }"
  for (name in macros) printf "#pragma pop_macro(\"%s\")\n", name
  for (number = 0; number < count; number++) {
    printf "#line 1 \"typing_%d\"\nvoid judge_typings::judge_typing_%d() { %s }\n", number, number, body[number + 1]
  }
}
