// The globals of V8's shell and of a browser, for entries that are written for those.
//
// Run as `shell.js SHELL FILE ARGUMENT…`, it runs a program as a plain script, with those globals.

"use strict";

const { readFileSync, writeSync } = require("fs");
const { runInThisContext } = require("vm");

/**
 * It uses nothing from outside itself, so that it can be compiled again in another context.
 * @param {string} shell
 * @param {{ read: () => string, emit: (text: string) => void }} streams
 * @param {{ args: string[], exit: (status?: number) => void }} [program] Nothing for a function.
 * @returns {Record<string, unknown>}
 */
function globalsOf(shell, { read, emit }, program) {
  const { String } = globalThis;
  /** @type {string[] | undefined} */
  let lines;
  let next = 0;
  const readline = () => {
    lines ??= read().split("\n");
    return next >= lines.length - 1 ? lines[next++] || undefined : lines[next++];
  };
  /** @type {(values: unknown[]) => string} */
  const joined = (values) => {
    let text = "";
    for (let index = 0; index < values.length; index++) {
      text += `${index > 0 ? " " : ""}${String(values[index])}`;
    }
    return text;
  };
  /** @type {(...values: unknown[]) => void} */
  const print = (...values) => emit(`${joined(values)}\n`);
  /** @type {(...values: unknown[]) => void} */
  const write = (...values) => emit(joined(values));

  if (shell === "browser") {
    /** @type {(...values: unknown[]) => void} */
    const alert = (...values) => print(values.length > 0 ? values[0] : "");
    return { prompt: () => readline() ?? null, alert };
  }
  if (shell !== "v8") return {};
  if (!program) return { print, write, readline };
  const ignored = () => {};
  const console = { log: print, info: print, debug: print, warn: ignored, error: ignored };
  return { print, write, readline, console, arguments: [...program.args], quit: program.exit };
}

const { from: toBuffer } = Buffer;

const streams = {
  read: () => readFileSync(0, "utf8"),
  /** @type {(text: string) => void} */
  emit(text) {
    const bytes = toBuffer(text);
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(1, bytes, sent);
  },
};

module.exports = { globalsOf, streams };

if (require.main === module) {
  const [shell, file] = process.argv.splice(2, 2);
  const program = { args: process.argv.slice(2), exit: process.exit };
  Object.assign(globalThis, { require }, globalsOf(shell, streams, program));
  runInThisContext(readFileSync(file === "-" ? 0 : file, "utf8"), { filename: "entry.js" });
}
