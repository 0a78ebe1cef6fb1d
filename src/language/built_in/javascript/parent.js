// The warm parent of a JavaScript program. The protocol is in docs/harnesses.md.
//
// Each run gets a fresh context. That has the language's own globals, and stand-ins for the few
// parts of node by which a program reads its input and prints. Touching any other part of node
// makes the reply `cold`, and the judge then uses a fresh process.

"use strict";

const fs = require("fs");
const { resolve } = require("path");
const { format, types } = require("util");
const { promiseHooks } = require("v8");
const vm = require("vm");
const { globalsOf } = require("./shell.js");

const CHANNEL = 3;

// The language's own globals that node's event loop or internals have a hand in.
const ENTANGLED = ["Promise", "Atomics", "WebAssembly", "WeakRef", "FinalizationRegistry"];

const source = fs.readFileSync("entry.js", "utf8");
const fresh = vm.constants?.DONT_CONTEXTIFY;
const own = new Set(fresh ? Object.getOwnPropertyNames(vm.createContext(fresh)) : []);
const nodeOnly = Object.getOwnPropertyNames(globalThis).filter((name) => !own.has(name));

/**
 * Runs within the fresh context, so that all it makes is of that context.
 * @param {{ stdin: string, argv: string[], trapped: string[], print: Function, stop: Function }} host
 * @param {string | undefined} shell
 * @param {typeof globalsOf} shellGlobals
 * @returns {{ require: Function, finish: () => void }}
 */
function furnish({ stdin, argv, trapped, print, stop }, shell, shellGlobals) {
  const cold = () => stop();
  const only = (target, members) =>
    new Proxy(target, {
      ...Object.fromEntries(Object.getOwnPropertyNames(Reflect).map((trap) => [trap, cold])),
      apply: (callee, _, values) => callee(...values),
      get: (_, key) => (Object.hasOwn(members, key) ? members[key] : cold()),
    });
  const method = (body) => only(body, {});
  const isUtf8 = (encoding) => ["utf8", "utf-8"].includes(encoding);

  let unread = stdin;
  const take = (encoding) => {
    const text = unread;
    unread = "";
    if (encoding !== undefined) return isUtf8(encoding) ? text : cold();
    const toString = method((...rest) => (rest.length === 0 ? text : cold()));
    return only({}, { toString, valueOf: undefined, [Symbol.toPrimitive]: undefined });
  };
  const files = only(
    {},
    {
      readFileSync: method((path, encoding) =>
        path === 0 || path === "/dev/stdin" ? take(encoding) : cold(),
      ),
    },
  );

  const listeners = { data: [], end: [] };
  let finished = false;
  const input = only(
    {},
    {
      on: method((event, listener) => {
        if (!Object.hasOwn(listeners, event) || finished) cold();
        listeners[event].push(listener);
        return input;
      }),
    },
  );
  const write = method((text, ...rest) => {
    // A long write would make a real stream ask its writer to wait.
    if (typeof text !== "string" || rest.length > 0 || text.length > 4000) cold();
    print([text], "");
    return true;
  });
  const exit = method((status = 0) => stop(Number.isInteger(status) ? status & 255 : undefined));
  const log = method((...values) => print(values, "\n"));

  const fixed = (name, get) => Object.defineProperty(globalThis, name, { get, set: cold });
  trapped.forEach((name) => fixed(name, cold));
  const members = { argv: [...argv], stdin: input, stdout: only({}, { write }), exit };
  const [process, console] = [only({}, members), only({}, { log })];
  fixed("process", () => process);
  const streams = { read: () => take("utf8"), emit: (text) => print([text], "") };
  const own = shellGlobals(shell, streams, { args: argv.slice(2), exit });
  Object.assign(globalThis, own);
  if (!own.console) fixed("console", () => console);
  if (shell) fixed("require", cold);

  return {
    require: method((name) => (name === "fs" || name === "node:fs" ? files : cold())),
    finish() {
      finished = true;
      if (listeners.data.length === 0) return void (listeners.end.length > 0 && cold());
      const chunk = unread === "" ? undefined : take();
      if (chunk) listeners.data.forEach((listener) => listener(chunk));
      listeners.end.forEach((listener) => listener());
    },
  };
}

const furnishing = new vm.Script(`"use strict"; (${furnish})`);
const shelling = new vm.Script(`"use strict"; (${globalsOf})`);

/**
 * Whether node prints a value the same way whatever context it is from.
 * @type {(value: unknown, depth?: number) => boolean}
 */
function isPlain(value, depth = 0) {
  if (Object(value) !== value) return true;
  if (depth > 8 || types.isProxy(value) || !Array.isArray(value)) return false;
  return Object.values(value).every((item) => isPlain(item, depth + 1));
}

/** @type {(stdin: Buffer, args: string[], shell: string | undefined) => string} */
function run(stdin, args, shell) {
  // To a module, these are the arguments that node has called it with.
  if (!shell && source.includes("arguments")) return "cold";
  let reply;
  let output = "";
  const flush = () => {
    const bytes = Buffer.from(output);
    for (let sent = 0; sent < bytes.length; ) sent += fs.writeSync(1, bytes, sent);
    output = "";
  };
  // The entry may catch what is thrown here, but nothing that it does afterward counts.
  const stop = (status) => {
    reply ??= status === undefined ? "cold" : `exit i${status}`;
    throw undefined;
  };
  const print = (values, end) => {
    if (reply !== undefined) stop();
    if (!values.every((value) => isPlain(value))) stop();
    // Each write is encoded by itself, so two halves of a surrogate pair do not join.
    output += `${format(...values)}${end}`.toWellFormed();
    if (output.length > 1 << 14) flush();
  };

  const context = vm.createContext(fresh);
  const host = {
    stdin: stdin.toString(),
    argv: [process.execPath, resolve("entry.js"), ...args],
    trapped: [...nodeOnly.filter((name) => name !== "process"), ...ENTANGLED],
    print,
    stop,
  };
  const furnished = furnishing.runInContext(context)(host, shell, shelling.runInContext(context));
  // What waits on a promise would run only once this function had returned.
  const unhook = promiseHooks.onInit(() => (reply = "cold"));
  let program;
  try {
    const parameters = ["exports", "require", "module", "__filename", "__dirname"];
    if (shell) {
      program = new vm.Script(source);
      program.runInContext(context);
    } else {
      program = vm.compileFunction(source, parameters, { parsingContext: context });
      program(undefined, furnished.require);
    }
    furnished.finish();
  } catch (error) {
    // How deep a stack goes, and what counts as a module's syntax, are not quite the same here.
    const isLimit = types.isNativeError(error) && error.name === "RangeError";
    reply ??= isLimit || !program ? "cold" : "exit i1";
  }
  unhook();
  flush();
  return reply ?? "exit i0";
}

const incoming = Buffer.alloc(1 << 16);
let line = "";
fs.writeSync(CHANNEL, fresh ? "ready\n" : "cold\n");
for (let count; (count = fs.readSync(CHANNEL, incoming)) > 0; ) {
  line += incoming.toString("latin1", 0, count);
  if (!line.endsWith("\n")) continue;
  const [verb, ...tokens] = line.trimEnd().split(" ");
  const [stdin, ...args] = tokens.map((token) => Buffer.from(token.slice(1), "hex"));
  fs.writeSync(CHANNEL, `${run(stdin, args.map(String), verb.split("-")[1])}\n`);
  line = "";
}
