// Loads entry.js and calls it as the judge asks. The protocol is in docs/harnesses.md.
//
// The entry may assign any global and patch any prototype. So whatever is needed once it has been
// loaded is taken beforehand, and arrays are walked by index.

"use strict";

const { readFileSync, readSync, writeSync } = require("fs");
const { Script, constants, createContext } = require("vm");
const { isMap, isSet, isTypedArray, isBoxedPrimitive, isPromise } = require("util").types;
const global = globalThis;
const { Array, BigInt, Buffer, Map, Number, Object, Reflect, Set, String } = globalThis;
const { process } = globalThis;
const { exit, moduleLoadList } = /** @type {typeof process & { moduleLoadList: string[] }} */ (
  process
);
const { apply } = Reflect;
const { assign, defineProperties, defineProperty, entries, getOwnPropertyNames } = Object;
const { isArray, from: toArray } = Array;
const { alloc, from: toBuffer } = Buffer;

/** @type {(method: Function) => (self: any, ...rest: any[]) => any} */
const detach = (method) => Function.prototype.call.bind(method);
const decode = detach(Buffer.prototype.toString);
const slice = detach(String.prototype.slice);
const indexOf = detach(String.prototype.indexOf);
const split = detach(String.prototype.split);
const sourceOf = detach(Function.prototype.toString);
const runHere = detach(Script.prototype.runInThisContext);
const runIn = detach(Script.prototype.runInContext);

/**
 * The classes of one context, as they were before the entry ran there.
 * @typedef {Pick<typeof globalThis, "Array" | "Map" | "Object" | "Set">} Classes
 */

const CHANNEL = 3;
const MAX_DEPTH = 32;
const ANY_NUMBER = 99;
const PART = 1 << 14;
const FINITE = "a list, where the terms must have no end";
/** The name of the value that the source ends with. */
const LAST = "#";

const incoming = alloc(1 << 16);
const findRealm = new Script("globalThis");
const startTrial = new Script("trial()");

const shell = process.argv[2] && require("./shell.js");
const shellGlobals = shell?.globalsOf(process.argv.pop(), shell.streams);

/** The globals that were there before the entry. */
const given = Object.create(null);
for (const name of getOwnPropertyNames(global)) given[name] = true;

/** @type {Script} */
let script;
let mayPrint = false;
/**
 * A script for each name that the source assigns, since `let` leaves no trace on the global object.
 * @type {Record<string, Script>}
 */
const lookups = Object.create(null);
/** @type {{ name: string, value: Function }[]} */
const functions = [];
/** @type {{ name: string, value: Function }} */
let entry;
/** The arities of the functions that the present call has met. */
let chain = "";
/** @type {{ globals: PropertyDescriptorMap, starter: import("vm").Context } | undefined} */
let forTrials;

/** Ends a request early, with this reply. */
class Reply {
  #line;

  /** @param {string} line */
  constructor(line) {
    this.#line = line;
  }

  /** @type {(thrown: any) => string | undefined} */
  static lineOf(thrown) {
    return typeof thrown === "object" && thrown !== null && #line in thrown
      ? thrown.#line
      : undefined;
  }
}

/** @type {(text: string) => string} */
const hex = (text) => decode(toBuffer(text), "hex");

/** @type {() => string | undefined} */
function receive() {
  let line = "";
  while (line[line.length - 1] !== "\n") {
    const count = readSync(CHANNEL, incoming, 0, 1 << 16, null);
    if (count === 0) return undefined;
    line += decode(incoming, "latin1", 0, count);
  }
  return `${slice(line, 0, -1)} ] `;
}

/** @type {(line: string) => void} */
function send(line) {
  const bytes = toBuffer(`${line}\n`, "latin1");
  for (let sent = 0; sent <= line.length; ) {
    sent += writeSync(CHANNEL, bytes, sent, line.length + 1 - sent);
  }
}

/**
 * Sends a line, and waits to be told to go on.
 * @type {(line: string) => void}
 */
function pause(line) {
  send(line);
  receive();
}

/**
 * Reads values up to a closing bracket, into collections of the given classes.
 * @type {(line: string, cursor: { at: number }, classes: Classes) => any[]}
 */
function parse(line, cursor, classes) {
  const items = new classes.Array();
  for (;;) {
    const tag = line[cursor.at];
    const end = indexOf(line, " ", cursor.at);
    const text = slice(line, cursor.at + 1, end);
    cursor.at = end + 1;
    if (tag === "]") return items;
    if (tag === "I") {
      const numbers = split(text, ",");
      for (let index = 0; index < numbers.length; index++) items[items.length] = +numbers[index];
      continue;
    }
    let item = null;
    if (tag === "[" || tag === "(") item = parse(line, cursor, classes);
    else if (tag === "{") item = new classes.Set(parse(line, cursor, classes));
    else if (tag === "<") item = new classes.Map(parse(line, cursor, classes));
    else if (tag === "O") item = classes.Object.fromEntries(parse(line, cursor, classes));
    else if (tag === "s") item = decode(toBuffer(text, "hex"), "utf8");
    else if (tag === "y") item = toBuffer(text, "hex");
    else if (tag === "b") item = BigInt(text);
    else if (tag === "T" || tag === "F") item = tag === "T";
    else if (tag !== "N") item = Number(text);
    items[items.length] = item;
  }
}

/** @type {(answer: any, inParts: boolean) => string} */
function spell(answer, inParts) {
  let line = "";
  /** @type {(value: any, depth: number) => void} */
  const add = (value, depth) => {
    if (inParts && line.length > PART) {
      pause(`part${line}`);
      line = "";
    }
    if (depth > MAX_DEPTH) {
      throw new Reply(`unfit x${hex(`a list that is cyclic or more than ${MAX_DEPTH} deep`)}`);
    }
    if (typeof value === "number") line += ` f${value}`;
    else if (typeof value === "bigint") line += ` i${value}`;
    else if (typeof value === "boolean") line += value ? " T" : " F";
    else if (typeof value === "string") line += ` s${hex(value)}`;
    else if (isBoxedPrimitive(value)) add(value.valueOf(), depth + 1);
    else if (isArray(value) || isTypedArray(value)) addAll("[", value, depth);
    else if (value === undefined || value === null) line += ` N${hex(`${value}`)}`;
    else if (typeof value !== "object") line += ` x${hex(`a value of type ${typeof value}`)}`;
    else if (isPromise(value)) line += ` x${hex("a promise")}`;
    else if (isSet(value)) addAll("{", toArray(value), depth);
    else if (isMap(value)) addAll("<", toArray(value), depth);
    else if (typeof value.next === "function") {
      line += " [";
      for (let step = value.next(); !step.done; step = value.next()) add(step.value, depth + 1);
      line += " ]";
    } else addAll("<", entries(value), depth);
  };
  /** @type {(opener: string, items: ArrayLike<any>, depth: number) => void} */
  const addAll = (opener, items, depth) => {
    line += ` ${opener}`;
    for (let index = 0; index < items.length; index++) add(items[index], depth + 1);
    line += " ]";
  };
  add(answer, 0);
  return line;
}

/**
 * Compiles the source, made to keep each value that no variable holds under the name given for it.
 * @type {(definitions: [string, number][]) => string}
 */
function compile(definitions) {
  let source = readFileSync("entry.js", "utf8");
  mayPrint = /console|stdout/.test(source);
  for (const [name, at] of definitions.sort((a, b) => b[1] - a[1])) {
    if (at >= 0) {
      source = `${source.slice(0, at)} this[${JSON.stringify(name)}]=${source.slice(at)}`;
    }
  }
  try {
    script = new Script(source, { filename: "entry.js" });
  } catch (error) {
    const line = /^entry\.js:\d+/.exec(error.stack)?.[0] ?? "entry.js";
    return `syntax x${hex(`${line}: ${error}`)}`;
  }
  for (const [name] of definitions) {
    if (/^[^#.]/.test(name)) lookups[name] = new Script(`typeof ${name} == "function" && ${name}`);
  }
  return "ready";
}

/** @type {(value: Function) => string} */
const arity = (value) => ` [ i0 i${ANY_NUMBER} i${value.length} F ]`;

/** @type {(realm: any) => void} */
function furnish(realm) {
  assign(realm, { require, module: { exports: {} }, exports: {} });
  if (shell) assign(realm, shellGlobals);
}

/** @type {() => string} */
function load() {
  furnish(global);
  given.require = true;
  for (const name in shellGlobals) given[name] = true;
  const last = runHere(script);
  let line = "functions";
  let isLastNamed = false;
  /** @type {(name: string, value: any) => void} */
  const offer = (name, value) => {
    if (typeof value !== "function") return;
    functions[functions.length] = { name, value };
    isLastNamed ||= value === last;
    line += ` [ s${hex(name)} s${hex(sourceOf(value))}${arity(value)} ]`;
  };
  for (const name in lookups) offer(name, runHere(lookups[name]));
  const names = getOwnPropertyNames(global);
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    if (!given[name] && !lookups[name]) offer(name, global[name]);
  }
  if (!isLastNamed) offer(LAST, last);
  return line;
}

/**
 * Calls `start` with the first group of arguments, what that returns with the next, and so on.
 * @type {(start: Function, request: any[][], inParts: boolean) => string}
 */
function call(start, request, inParts) {
  let place = request[0][0];
  let watched;
  /** @type {any} */
  let result = start;
  chain = "";
  for (let index = 1; index < request.length; index++) {
    if (typeof result !== "function") return `ended${chain}`;
    chain += arity(result);
    if (place >= 0) watched = request[index][place];
    place -= request[index].length;
    result = apply(result, undefined, request[index]);
  }
  if (typeof result === "function") return `function${chain}${arity(result)}`;
  if (request[0][1] >= 0) result = firstTerms(result, request[0][1]);
  const truth = request[0][2] ? ` ${result ? "T" : "F"}` : "";
  return `value${spell(request[0][0] < 0 ? result : watched, inParts)}${truth}`;
}

/** @type {(terms: any, count: number) => any} */
function firstTerms(terms, count) {
  if (isArray(terms) || isTypedArray(terms)) throw new Reply(`unfit x${hex(FINITE)}`);
  if (typeof terms?.next !== "function") return terms;
  return { next: () => (count-- > 0 ? terms.next() : { done: true }) };
}

/**
 * What stands in for those of node's globals that `realm` lacks.
 * @type {(realm: any) => PropertyDescriptorMap}
 */
function borrowedGlobals(realm) {
  /** @type {PropertyDescriptorMap} */
  const globals = { __proto__: null };
  for (const name in given) {
    if (name in realm && name !== "console") continue;
    globals[name] = {
      configurable: true,
      get() {
        return name === "global" ? this : global[name];
      },
      set(value) {
        defineProperty(this, name, { value, writable: true, configurable: true });
      },
    };
  }
  return globals;
}

/**
 * One call of the entry as loaded anew, in a context of its own. `SIGINT` cuts the call short.
 * @type {(read: (classes: Classes) => any[]) => string}
 */
function trial(read) {
  const context = createContext(constants?.DONT_CONTEXTIFY);
  const realm = runIn(findRealm, context);
  forTrials ??= { globals: borrowedGlobals(realm), starter: createContext() };
  defineProperties(realm, forTrials.globals);
  furnish(realm);
  const request = read(realm);
  const last = runIn(script, context);
  const { name } = entry;
  const named = lookups[name] ? runIn(lookups[name], context) : realm[name];
  // Node takes longer to open stdout than a brief trial has.
  if (mayPrint) void process.stdout;
  const modules = moduleLoadList.length;
  pause("ready");
  forTrials.starter.trial = () => call(name === LAST ? last : named, request, false);
  try {
    return runIn(startTrial, forTrials.starter, { breakOnSigint: true, displayErrors: false });
  } catch (thrown) {
    // Cut short while it loads a module or writes, node itself is broken for every later trial.
    const isCut = thrown?.code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
    if (isCut && (moduleLoadList.length > modules || process.stdout.writableLength > 0)) exit(1);
    throw thrown;
  }
}

/** @type {(verb: string, read: (classes: Classes) => any[]) => string} */
function answer(verb, read) {
  if (verb === "try") return trial(read);
  const values = read({ Array, Map, Object, Set });
  if (verb === "parse") return compile(values);
  if (verb === "load") return load();
  if (verb === "pick") {
    entry = functions[values[0]];
    return "ready";
  }
  if (verb === "hold") pause("ready");
  return call(entry.value, values, true);
}

/** @type {(thrown: any) => string} */
function failure(thrown) {
  try {
    const reply = Reply.lineOf(thrown);
    return reply ?? `error x${hex(`it threw ${slice(String(thrown), 0, 1000)}`)}${chain}`;
  } catch {
    return `error x${hex("it threw a value that cannot be shown")}`;
  }
}

if (require.main === module) {
  send("ready");
  for (let line = receive(); line !== undefined; line = receive()) {
    const verb = slice(line, 0, indexOf(line, " "));
    try {
      send(answer(verb, (classes) => parse(line, { at: verb.length + 1 }, classes)));
    } catch (thrown) {
      send(failure(thrown));
    }
  }
} else module.exports = { call, parse, receive, send };
