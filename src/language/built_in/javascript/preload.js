// Runs before every JavaScript entry. Node writes to a pipe in the background and drops what is
// still waiting when the program exits or throws, so its output would depend on the judge's pace.

"use strict";

// Node would raise this signal again itself, which hides that it came from outside.
process.on("SIGTERM", () => {}).removeAllListeners("SIGTERM");

for (const name of ["stdout", "stderr"]) {
  const lazy = Object.getOwnPropertyDescriptor(process, name);
  const open = lazy.get.bind(process);
  let stream;
  Object.defineProperty(process, name, {
    ...lazy,
    get() {
      if (stream === undefined) {
        stream = open();
        stream._handle?.setBlocking?.(true);
      }
      return stream;
    },
  });
}
