// Tries many sources in one process, for `judge squeeze`. The protocol is in docs/harnesses.md.
//
// Each request has a context of its own, and the globals that a source makes are dropped after it.

"use strict";

const fs = require("fs");
const { format } = require("util");
const { Script, constants, createContext } = require("vm");
const { call, parse, receive, send } = require("./harness.js");
const { globalsOf } = require("./shell.js");

/** After this many milliseconds, a request starts no further source. */
const SLICE = 50;
/** For this many, one watchdog serves call after call. */
const WATCH = 3;
/** A call with less time than this watches the clock itself, in its loops and its functions. */
const BRIEF = 2;
const LOOP = /\bfor *\((?![^;()]*\b(?:of|in)\b)[^;]*;(?=(;?))|\bwhile *\(/g;
const MOST_ROWS = 40;
/** The sightings in which strings and lists are spelled, and the longest spelling. */
const DETAILED = [1, 2, 7, 18, 33];
const LONGEST_SPELLING = 4000;
/** What comes before a last function that has no name, where node would not take it as posted. */
const POSTED = /^(|[^]*[;\n}])(?=function\s*\*?\s*\(|(?<=[\w)\]}`'"]\n)\([^\n()]*\)=>)/;
const FULL = Symbol("full");
const LATE = Symbol("late");
const EXIT = Symbol("exit");

/**
 * @typedef {{ time: number, room: number, request: string }} Case
 * @typedef {{ name: string, code: string }} Source
 * @typedef {object} Turn How far one source has come, and where its line goes.
 * @property {number} index
 * @property {number} position
 * @property {string[]} calls
 * @property {(request: string) => string} [run]
 * @property {boolean} [isOver]
 */

const results = fs.openSync("sifted", "w");
const now = performance.now.bind(performance);
const starter = createContext();
const start = new Script("work()");
const findRealm = new Script("globalThis");

// The state of the present call.
/** @type {Buffer} */
let stdin = Buffer.alloc(0);
let printed = "";
let room = 0;
/** @type {Set<string>} */
let rows = new Set();
let sightings = 0;
let due = Infinity;
let ticks = 0;
/** @type {Record<string, Function[]>} */
let listeners = {};
/** @type {Function | undefined} */
let findEntry;

/** @type {(text: string) => Buffer} */
const unhex = (text) => Buffer.from(text, "hex");

/** @type {(text: unknown) => boolean} */
function emit(text) {
  printed += text;
  if (printed.length > room) throw FULL;
  return true;
}

/** @type {() => Buffer} */
function take() {
  const taken = stdin;
  stdin = stdin.subarray(stdin.length);
  return taken;
}

/** @type {(value: unknown, isDetailed: boolean) => string} */
function sighted(value, isDetailed) {
  if (isDetailed && (typeof value === "string" || Array.isArray(value))) {
    try {
      const text = value.length < LONGEST_SPELLING && JSON.stringify(value);
      if (text && text.length < LONGEST_SPELLING) return `j${Buffer.from(text).toString("hex")}`;
    } catch {
      return "?";
    }
  }
  if (typeof value === "boolean") return value ? "T" : "F";
  return Number.isSafeInteger(value) ? `${value}` : "?";
}

const stream = {
  /** @type {(event: string, listener: Function) => unknown} */
  on(event, listener) {
    (listeners[event] ??= []).push(listener);
    return stream;
  },
};

/** @type {(shell: string, args: string[] | undefined) => object} */
function surroundings(shell, args) {
  const exit = () => {
    throw EXIT;
  };
  /** @type {(path: unknown, encoding?: BufferEncoding) => Buffer | string} */
  const readFileSync = (path, encoding) => {
    if (path !== 0 && path !== "/dev/stdin") throw new Error("there is no such file");
    return encoding ? take().toString(encoding) : take();
  };
  /** @type {(text: unknown) => boolean} */
  const write = (text) => emit(String.prototype.valueOf.call(text));
  const modules = { fs: { readFileSync }, readline: { createInterface: () => stream } };
  return {
    Buffer,
    atob,
    btoa,
    structuredClone,
    module: { exports: {} },
    require: (/** @type {string} */ name) => modules[name.replace("node:", "")] ?? require(name),
    console: { log: (/** @type {unknown[]} */ ...values) => void emit(`${format(...values)}\n`) },
    process: {
      argv: ["node", "entry.js", ...(args ?? [])],
      stdin: stream,
      stdout: { write },
      exit,
    },
    ...globalsOf(shell, { read: () => take().toString(), emit }, args && { args, exit }),
  };
}

function tick() {
  if (++ticks % 32 === 0 && now() > due) throw LATE;
  return true;
}

/** @type {ProxyHandler<Function>} */
const ticking = { apply: (callee, self, values) => tick() && Reflect.apply(callee, self, values) };

/** @type {(code: string) => string} */
const withTicks = (code) =>
  code.replace(LOOP, (head, end) => `${head}judge_tick()${end ? "" : ","}`);

const helpers = {
  judge_tick: tick,
  /** @type {(find: Function) => void} */
  judge_entry(find) {
    findEntry = find;
  },
  /** @type {(thunks: Function[]) => [string, boolean] | undefined} */
  judge_peek(thunks) {
    if (++sightings > MOST_ROWS && (sightings % 37 > 0 || rows.size > MOST_ROWS * 2)) return;
    const isDetailed = DETAILED.includes(sightings);
    /** @type {(thunk: Function) => string} */
    const peek = (thunk) => {
      try {
        return `${sighted(thunk(), isDetailed)} `;
      } catch {
        return "? ";
      }
    };
    return [Array.from(thunks, peek).join(""), isDetailed];
  },
  /** @type {(beside: [string, boolean] | undefined, value: unknown) => unknown} */
  judge_see(beside, value) {
    if (beside !== undefined) rows.add(beside[0] + sighted(value, beside[1]));
    return value;
  },
};

/** A context in which one source after another runs. */
class Stage {
  /**
   * @param {string} shell
   * @param {boolean} isBrief
   */
  constructor(shell, isBrief) {
    this.shell = shell;
    this.isBrief = isBrief;
    this.realm = findRealm.runInContext(createContext(constants?.DONT_CONTEXTIFY));
    this.realm.Error.stackTraceLimit = 0;
    const { Array, Function, Map, Object: Plain, Set, eval: evaluate } = this.realm;
    this.classes = { Array, Map, Object: Plain, Set };
    this.compile = Function;
    this.evaluate = evaluate;
    for (const [name, value] of Object.entries({ ...surroundings(shell, []), ...helpers })) {
      Object.defineProperty(this.realm, name, { value, writable: true, enumerable: false });
    }
  }

  clear() {
    for (const name of Object.keys(this.realm)) delete this.realm[name];
  }

  /** @type {(source: Source) => (request: string) => string} */
  loadFunction({ name, code }) {
    this.clear();
    findEntry = undefined;
    const named = /^[\w$]+$/.test(name) ? `typeof ${name}=="function"&&${name}` : "0";
    const last = this.evaluate(`judge_entry(()=>${named});${code.replace(POSTED, "$1;0,")}`);
    for (const [key, value] of this.isBrief ? Object.entries(this.realm) : []) {
      if (typeof value === "function") this.realm[key] = new Proxy(value, ticking);
    }
    const made = () => Object.values(this.realm).findLast((it) => typeof it === "function");
    const entry = findEntry() || (typeof last === "function" ? last : made());
    if (!entry) throw new Error("it has no function");
    return (request) => call(entry, parse(`${request} ] `, { at: 0 }, this.classes), false);
  }

  /** @type {(source: Source) => (request: string) => string} */
  loadProgram({ code }) {
    const program = this.compile(code);
    return (request) => {
      const [input, ...args] = request.split(" ").map((token) => unhex(token.slice(1)));
      this.clear();
      Object.assign(this.realm, surroundings(this.shell, args.map(String)));
      [stdin, listeners] = [input, {}];
      if (this.shell) this.evaluate(code);
      else program();
      const lines = listeners.line ? `${stdin}`.replace(/\n$/, "").split("\n") : [];
      for (const line of lines) for (const listener of listeners.line) listener(line);
      if (stdin.length > 0) listeners.data?.forEach((listener) => listener(stdin));
      for (const listener of listeners.end ?? listeners.close ?? []) listener();
      return "exit i0";
    };
  }
}

/** @type {(kind: string, cases: Case[], sources: Source[]) => void} */
function sift(kind, cases, sources) {
  const [manner, shell] = kind.split("-");
  const [isProgram, isBrief] = [manner === "program", cases[0].time < BRIEF];
  const stage = new Stage(shell, isBrief);
  const end = now() + SLICE;
  // The watchdog may strike between any two statements, so this changes in one.
  /** @type {Turn} */
  let turn = { index: 0, position: 0, calls: [] };
  let begun = Infinity;

  /** The next call to make, if there is one. */
  const next = () => {
    if (turn.isOver || turn.calls.length === cases.length) {
      const written = fs.writeSync(results, `${turn.calls.join(";")}\n`, turn.position);
      const index = now() < end ? turn.index + 1 : sources.length;
      turn = { index, position: turn.position + written, calls: [] };
    }
    return turn.index < sources.length ? cases[turn.calls.length] : undefined;
  };
  /** @type {(one: Case) => void} */
  const step = (one) => {
    [printed, room, rows, sightings] = ["", one.room, new Set(), 0];
    let reply;
    begun = now();
    try {
      const { name, code } = sources[turn.index];
      const source = { name, code: isBrief ? withTicks(code) : code };
      due = Infinity;
      turn.run ??= isProgram ? stage.loadProgram(source) : stage.loadFunction(source);
      due = now() + one.time;
      reply = turn.run(one.request);
    } catch (thrown) {
      turn.isOver = !turn.run;
      reply = isProgram ? `exit i${thrown === EXIT ? 0 : 1}` : "error";
      if (thrown === LATE) reply = "late";
    }
    const micros = Math.round((now() - begun) * 1e3);
    begun = Infinity;
    if (turn.isOver) return;
    if (printed.length > room || reply.length > room + 64) reply = "full";
    turn.calls.push(`${micros}|${reply}|${Buffer.from(printed).toString("hex")}|${[...rows]}`);
    turn.isOver = reply === "late";
  };

  // A watchdog is a thread, and too dear for one call. So each serves all the calls that can start
  // with their whole time still before them.
  for (let first; (first = next()); ) {
    const timeout = Math.ceil(first.time) + WATCH;
    const deadline = now() + timeout;
    starter.work = () => {
      step(first);
      for (let one; (one = next()) && now() + one.time < deadline; ) step(one);
    };
    try {
      start.runInContext(starter, { timeout });
    } catch {
      if (begun < Infinity) {
        turn.calls.push("0|late||");
        [turn.isOver, begun] = [true, Infinity];
      }
    }
  }
}

send("ready");
for (let line = receive(); line !== undefined; line = receive()) {
  const [kind, cases, sources] = line.slice(0, -" ] ".length).split("|");
  fs.ftruncateSync(results);
  if (kind !== "renew") {
    sift(
      kind,
      cases.split(";").map((text) => {
        const [, micros, bytes, request] = /^(\d+) (\d+) (.*)/.exec(text);
        return { time: +micros / 1e3, room: +bytes, request };
      }),
      sources.split(";").map((text) => {
        const [name, code] = text.split(",").map((part) => unhex(part).toString());
        return { name, code };
      }),
    );
  }
  send("ready");
}
