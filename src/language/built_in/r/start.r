# Attaches R's usual packages with no other program run. `source` would load `utils` too soon for this.
local({
  # As it loads, `utils` would run `uname`.
  usual <- Sys.which
  unlockBinding("Sys.which", baseenv())
  assign("Sys.which", function(names) rep("", length(names)), baseenv())
  for (name in c("datasets", "utils", "grDevices", "stats")) library(name, character.only = TRUE)
  assign("Sys.which", usual, baseenv())
})
options(expressions = 500000)

# Has `scan()` and `readLines()` read stdin, and not the source.
local(envir = new.env(parent = baseenv()), {
  input <- file("stdin", "r")
  attach(name = "input", warn.conflicts = FALSE, list(
    stdin = function() input,
    readline = function(prompt = "") c(base::readLines(input, 1L, warn = FALSE), "")[1],
    readLines = function(con = input, ...) base::readLines(if (identical(con, "stdin")) input else con, ...),
    scan = function(file = "", ...) base::scan(if (is.character(file) && file %in% c("", "stdin")) input else file, ...)
  ))
})
