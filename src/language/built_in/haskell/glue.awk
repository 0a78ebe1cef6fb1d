# Writes a module of the entry for each typing, and a `Main` that serves them.

function part(file, indent,    text, line) {
  text = "\n{-# LINE 1 \"entry.hs\" #-}\n"
  while ((getline line < ("judge/" file)) > 0) text = text indent line "\n"
  return text
}

# The harness has a constructor for each type's name, so a type is also the value that reads it.
function reader(type) {
  gsub(/[[:upper:]]/, "Judge.&", type)
  return "(" type ")"
}

BEGIN {
  pragmas = part("pragmas", "")
  code = part("imports", "") part("body", "")
  if ((getline name < "judge/name") <= 0) {
    name = "judgeEntry"
    code = code name "=" part("expression", " ")
  }
}

{
  call = $2 == "_" ? "value" : $2 == "IO" ? "action" : $2 == "List" ? "terms" : "stated " reader($2)
  call = "Judge." call
  for (at = NF; at > 2; at--) call = "Judge.argument " reader($at) " (" call ")"
  module = "Typing" (NR - 1)
  printf "%smodule %s (judgeCall) where\nimport qualified Judge%s", pragmas, module, code >(module ".hs")
  printf "{-# LINE 1 \"the call\" #-}\njudgeCall = %s %s\n", call, name >(module ".hs")
  close(module ".hs")
  imports = imports "import qualified " module "\n"
  calls = calls (NR > 1 ? ", " : "") module ".judgeCall"
}

END { printf "import Judge\n%smain = serve [%s]\n", imports, calls >"Main.hs" }
