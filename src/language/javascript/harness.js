// Loads entry.js and calls it as the judge asks. The protocol is described in wire.rs.
//
// The entry may assign any global and patch any prototype. So whatever is needed once it has been
// loaded is taken beforehand, and arrays are walked by index.

"use strict";

const { readFileSync, readSync, writeSync } = require("fs");
const { Script } = require("vm");
const { isMap, isSet, isTypedArray, isBoxedPrimitive, isPromise } = require("util").types;
const global = globalThis;
const { BigInt, Buffer, Number, Reflect, String } = globalThis;
const { apply, getOwnPropertyDescriptor } = Reflect;
const { isArray } = Array;
const { alloc, from: toBuffer } = Buffer;

/** @type {(method: Function) => (self: any, ...rest: any[]) => any} */
const detach = (method) => Function.prototype.call.bind(method);
const decode = detach(Buffer.prototype.toString);
const slice = detach(String.prototype.slice);
const indexOf = detach(String.prototype.indexOf);
const lastIndexOf = detach(String.prototype.lastIndexOf);
const sourceOf = detach(Function.prototype.toString);
const execute = detach(RegExp.prototype.exec);
const sort = detach(Array.prototype.sort);
const run = detach(Script.prototype.runInThisContext);

const CHANNEL = 3;
const MAX_DEPTH = 32;
const ANY_NUMBER = 99;
const ANONYMOUS = "the anonymous function";
const MAX_BOUNDARIES = 1000;
/** Where a statement may start, with any blanks and comments before it. */
const BOUNDARY = /(^|[;,}\n])(?:\s|\/\/.*|\/\*.*?\*\/)*/g;
const ASSIGNED = /([\w$]+)\s*=\s*$/;
const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;

const source = readFileSync("entry.js", "utf8");
const incoming = alloc(1 << 16);

/** The bytes of a reply that the judge will take. */
let room = 0;
/** @type {{ name: string, text: string, at: number, value: Function }[]} */
const functions = [];
/** @type {Function} */
let entry;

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
 * Reads values up to a closing bracket.
 * @type {(line: string, cursor: { at: number }) => any[]}
 */
function parse(line, cursor) {
  const items = [];
  for (;;) {
    const tag = line[cursor.at];
    const end = indexOf(line, " ", cursor.at);
    const text = slice(line, cursor.at + 1, end);
    cursor.at = end + 1;
    if (tag === "]") return items;
    let item;
    if (tag === "[" || tag === "(") item = parse(line, cursor);
    else if (tag === "s") item = decode(toBuffer(text, "hex"), "utf8");
    else if (tag === "b") item = BigInt(text);
    else if (tag === "T" || tag === "F") item = tag === "T";
    else item = Number(text);
    items[items.length] = item;
  }
}

/** @type {(value: any) => string} */
function describe(value) {
  if (isSet(value)) return "a set, which is not a list";
  if (isMap(value)) return "a map, which is not a list";
  if (isPromise(value)) return "a promise";
  return value === undefined || value === null ? `\`${value}\`` : `a value of type ${typeof value}`;
}

/** @type {(answer: any) => string} */
function spell(answer) {
  let line = "";
  /** @type {(value: any, depth: number) => void} */
  const add = (value, depth) => {
    if (line.length > room) throw new Reply("large");
    if (depth > MAX_DEPTH) {
      throw new Reply(`value x${hex(`a list that is cyclic or more than ${MAX_DEPTH} deep`)}`);
    }
    if (typeof value === "number") line += ` f${value}`;
    else if (typeof value === "bigint") line += ` i${value}`;
    else if (typeof value === "boolean") line += value ? " T" : " F";
    else if (typeof value === "string") line += ` s${hex(value)}`;
    else if (isBoxedPrimitive(value)) add(value.valueOf(), depth + 1);
    else if (isArray(value) || isTypedArray(value)) {
      line += " [";
      for (let index = 0; index < value.length; index++) add(value[index], depth + 1);
      line += " ]";
    } else if (typeof value === "object" && typeof value?.next === "function") {
      line += " [";
      for (let step = value.next(); !step.done; step = value.next()) add(step.value, depth + 1);
      line += " ]";
    } else line += ` x${hex(describe(value))}`;
  };
  add(answer, 0);
  return line;
}

/** @type {(code: string) => Script | undefined} */
function compiled(code) {
  try {
    return new Script(code, { filename: "entry.js" });
  } catch {
    return undefined;
  }
}

/**
 * Whether a function literal starts at this offset.
 * @type {(at: number) => boolean}
 */
function startsFunction(at) {
  const rest = source.slice(at);
  if (/^(function\s*\*?\s*\(|[\w$]+\s*=>)/.test(rest)) return true;
  const arrows = rest[0] === "(" ? [...rest.slice(0, 2000).matchAll(/\)\s*=>/g)].slice(0, 5) : [];
  return arrows.some(({ index }) => compiled(`function f${rest.slice(0, index)}){}`));
}

/**
 * The script, made to keep an anonymous function that stands by itself under the name ANONYMOUS.
 * Node's own parser tells where that is: what comes before it compiles, and is not a comment.
 * @type {() => Script}
 */
function compile() {
  for (const match of [...source.matchAll(BOUNDARY)].slice(0, MAX_BOUNDARIES).reverse()) {
    const at = match.index + match[0].length;
    const before = source.slice(0, match[1] === "," ? match.index : at);
    if (!startsFunction(at) || !compiled(before) || compiled(`${before}@`)) continue;
    const keep = `${match[1] === "," ? "" : ";"}this["${ANONYMOUS}"]=`;
    const script = compiled(source.slice(0, at) + keep + source.slice(at));
    if (script) return script;
  }
  try {
    return new Script(source, { filename: "entry.js" });
  } catch (error) {
    const line = /^entry\.js:\d+/.exec(error.stack)?.[0] ?? "entry.js";
    throw new Reply(`syntax x${hex(`${line}: ${error}`)}`);
  }
}

/** @type {(name: string, value: any) => void} */
function found(name, value) {
  if (typeof value !== "function") return;
  const text = sourceOf(value);
  const own = lastIndexOf(source, text);
  const at = own >= 0 ? own : lastIndexOf(source, `${name}=`);
  functions[functions.length] = { name, text: own >= 0 ? text : "", at, value };
}

/**
 * The property that the source assigns a function to, as in `exports.f=x=>x`, if it does.
 * @type {(value: any) => string}
 */
function propertyOf(value) {
  const at = typeof value === "function" ? lastIndexOf(source, sourceOf(value)) : -1;
  return (at > 0 && execute(ASSIGNED, slice(source, at > 99 ? at - 99 : 0, at))?.[1]) || "";
}

/** @type {(limit: number) => string} */
function load(limit) {
  room = limit * 3 + (1 << 19);
  const script = compile();
  Object.assign(globalThis, { require, module: { exports: {} }, exports: {} });
  // `let` and `const` leave no trace on the global object, so each name in the source is tried.
  const names = [...new Set(source.match(NAME))].flatMap((name) => {
    const before = getOwnPropertyDescriptor(globalThis, name)?.value ?? Object.prototype[name];
    const lookup = !getOwnPropertyDescriptor(globalThis, name)?.get && compiled(`(${name})`);
    return lookup ? [{ name, before, lookup }] : [];
  });

  const last = run(script);
  let isKnown = global[ANONYMOUS] !== undefined && last === global[ANONYMOUS];
  for (let index = 0; index < names.length; index++) {
    const { name, before, lookup } = names[index];
    try {
      const value = run(lookup);
      if (value === before) continue;
      found(name, value);
      isKnown ||= value === last;
    } catch {
      // The word is not a global.
    }
  }
  if (!isKnown) found(propertyOf(last), last);
  found("", global[ANONYMOUS]);
  sort(functions, (a, b) => a.at - b.at);

  let line = "functions";
  for (let index = 0; index < functions.length; index++) {
    const { name, text, value } = functions[index];
    line += ` [ s${hex(name)} s${hex(text)} i${value.length} ]`;
  }
  return line;
}

/**
 * Passes the arguments a few at a time, as many as each function in the chain declares.
 * @type {(values: any[]) => any}
 */
function curry(values) {
  let result = entry;
  for (let next = 0; next < values.length; ) {
    if (typeof result !== "function") throw new Reply(`misfit x${hex("it is not curried")}`);
    const group = [];
    do group[group.length] = values[next++];
    while (group.length < result.length && next < values.length);
    result = apply(result, undefined, group);
  }
  return result;
}

/** @type {(verb: string, values: any[]) => string} */
function answer(verb, values) {
  if (verb === "load") return load(values[0]);
  if (verb === "pick") {
    entry = functions[values[0]].value;
    return `arity i0 i${ANY_NUMBER} i${entry.length || 1}`;
  }
  const result = verb === "curry" ? curry(values) : apply(entry, undefined, values);
  if (typeof result === "function") return `misfit x${hex("it returned a function")}`;
  return `value${spell(result)}`;
}

/** @type {(thrown: any) => string} */
function failure(thrown) {
  try {
    return Reply.lineOf(thrown) ?? `error x${hex(`it threw ${slice(String(thrown), 0, 1000)}`)}`;
  } catch {
    return `error x${hex("it threw a value that cannot be shown")}`;
  }
}

for (let line = receive(); line !== undefined; line = receive()) {
  const verb = slice(line, 0, indexOf(line, " "));
  try {
    send(answer(verb, parse(line, { at: verb.length + 1 })));
  } catch (thrown) {
    send(failure(thrown));
  }
}
