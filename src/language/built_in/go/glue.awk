# Writes the end of `main`, which hands the harness a function for each typing.

{
  printf "\n//line typing_%d:1\n", NR - 1
  parameters = arguments = ""
  for (at = 3; at <= NF; at++) {
    parameters = parameters "judge" at " " $at ","
    arguments = arguments "judge" at ","
  }
  call = entry "(" arguments ")"
  if (NF < 3 || $3 ~ /^=/) printf "judgeHarness.Offer(%s)", entry
  else if ($2 == "void") printf "judgeHarness.Offer(func(%s) { %s })", parameters, call
  else printf "judgeHarness.Offer(func(%s) interface{} { return %s })", parameters, call
}

END { print "\njudgeHarness.Serve()\n}" }
