# Runs the file after `--args` as a program.
invisible(eval(parse("judge/start.r", keep.source = FALSE)))
local(envir = new.env(parent = baseenv()), {
  words <- base::commandArgs()
  place <- match("--args", words) + 1
  statements <- parse(text = base::readLines(file(words[place], raw = TRUE), warn = FALSE, encoding = "UTF-8"), keep.source = FALSE)
  attach(name = "arguments", warn.conflicts = FALSE, list(
    commandArgs = function(trailingOnly = FALSE) words[-if (trailingOnly) seq_len(place) else place]
  ))
  for (statement in statements) {
    result <- withVisible(eval(statement, globalenv()))
    # A function is an entry of another kind, and its text is no answer.
    if (result$visible && !is.function(result$value)) print(result$value)
  }
})
