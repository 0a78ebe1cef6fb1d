// The "judge" module: what rules keep needing. Items are compared by value.

import * as native from "judge:native";

/** @typedef {[number, number]} Point */

const PICTURE_WIDTH = 100;
const PICTURE_HEIGHT = 60;

/** @type {(numbers: Iterable<any>) => any} */
export function sum(numbers) {
  const items = [...numbers];
  return items.length === 0 ? 0 : items.reduce((total, item) => total + item);
}

/** @type {(low: number, high?: number) => number[]} */
export function range(low, high) {
  const [start, end] = high === undefined ? [0, low] : [low, high];
  const numbers = [];
  for (let number = start; number < end; number++) numbers.push(number);
  return numbers;
}

/** @type {<T>(items: Iterable<T>, taken: Iterable<T>) => T[]} */
export const difference = (items, taken) => native.difference([...items], [...taken]);

/** @type {<T>(items: Iterable<T>, others: Iterable<T>) => T[]} */
export const intersection = (items, others) => native.intersection([...items], [...others]);

/** @type {<T>(items: Iterable<T>) => T[]} */
export const duplicates = (items) => native.duplicates([...items]);

/** @type {(items: Iterable<unknown>) => number} */
export const distinct = (items) => native.groups([...items]).length;

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => difference([a], [b]).length === 0;

/** @type {<T>(a: ArrayLike<T> & Iterable<T>, b: ArrayLike<T> & Iterable<T>) => boolean} */
export const sameItems = (a, b) => difference(a, b).length + difference(b, a).length === 0;

/** @type {(points: Point[], options?: { diagonal?: boolean }) => Point[][]} */
export const components = (points, { diagonal } = {}) => native.components(points, !!diagonal);

/** @type {(points: Point[], options?: { diagonal?: boolean }) => Point[]} */
export const cutCells = (points, { diagonal } = {}) => native.cutCells(points, !!diagonal);

/** @type {(grid: string[], characters: string) => Point[]} */
export function cells(grid, characters) {
  /** @type {Point[]} */
  const found = [];
  grid.forEach((text, row) => {
    [...text].forEach((character, column) => {
      if (characters.includes(character)) found.push([row, column]);
    });
  });
  return found;
}

/** @type {(value: unknown) => string} */
export function show(value) {
  if (value instanceof Map || value instanceof Set) return show([...value]);
  if (!Array.isArray(value)) return typeof value === "string" ? JSON.stringify(value) : `${value}`;
  const items = value.slice(0, 20).map(show);
  return `[${[...items, ...(value.length > 20 ? ["…"] : [])].join(", ")}]`;
}

/**
 * Lays coordinates out along one axis. Where they span more than `room`, each long empty
 * stretch becomes a single `null`.
 * @type {(coordinates: number[], room: number) => (number | null)[]}
 */
function axis(coordinates, room) {
  const used = [...new Set(coordinates)].sort((a, b) => a - b);
  const longestGap = used[used.length - 1] - used[0] < room ? room : 4;
  return used.flatMap((at, index) => {
    const from = index === 0 ? at : used[index - 1] + 1;
    return at - from > longestGap ? [null, at] : range(from, at + 1);
  });
}

/**
 * The part of an axis that fits in `room`, with `focus` in it.
 * @type {(places: (number | null)[], focus: number, room: number) => (number | null)[]}
 */
function around(places, focus, room) {
  const start = Math.max(0, Math.min(places.indexOf(focus) - (room >> 1), places.length - room));
  const kept = places.slice(start, start + room);
  return kept.slice(kept[0] === null ? 1 : 0, kept.at(-1) === null ? -1 : undefined);
}

/** @type {(layers: Record<string, Point[]>) => string} */
export function drawPoints(layers) {
  const points = Object.values(layers).flat();
  if (points.length === 0) return "(no points)";
  const focus = Object.values(layers).findLast((layer) => layer.length > 0)?.[0] ?? points[0];
  const [allColumns, allRows] = [PICTURE_WIDTH, PICTURE_HEIGHT].map((room, side) => {
    const coordinates = points.map((point) => point[side]);
    return axis(coordinates, room);
  });
  const columns = around(allColumns, focus[0], PICTURE_WIDTH);
  const rows = around(allRows, focus[1], PICTURE_HEIGHT);

  /** @type {string[][]} */
  const canvas = rows.map((y) => columns.map((x) => (x === null || y === null ? "~" : ".")));
  const columnAt = new Map(columns.map((x, index) => [x, index]));
  const rowAt = new Map(rows.map((y, index) => [y, index]));
  for (const [mark, layer] of Object.entries(layers)) {
    for (const [x, y] of layer) {
      const [row, column] = [rowAt.get(y), columnAt.get(x)];
      if (row !== undefined && column !== undefined) canvas[row][column] = mark;
    }
  }
  const caption = [
    `x ${columns[0]} to ${columns.at(-1)} across, y ${rows[0]} to ${rows.at(-1)} down`,
    ...(columns.includes(null) || rows.includes(null) ? ["~ skips an empty stretch"] : []),
    ...(columns.length < allColumns.length || rows.length < allRows.length ? ["a part only"] : []),
  ];
  return [...canvas.map((row) => row.join("")), caption.join("; ")].join("\n");
}

/** @typedef {{ input: Record<string, unknown>, answer: unknown }} Call */
/** @typedef {number | ((input: any) => number)} Outcomes */

/** The most chance that each of the two tests below has of rejecting a right entry. */
const RISK = 4e-7;

/**
 * Tests the calls for each input by themselves, with an equal share of the risk for each outcome.
 * @param {Call[]} calls
 * @param {Outcomes} outcomes
 * @param {(answers: unknown[], possible: number, risk: number) => true | string} test
 * @returns {true | string}
 */
function forEachInput(calls, outcomes, test) {
  const groups = native.groups(calls.map(({ input }) => input));
  for (const group of groups) {
    const { input } = calls[group[0]];
    const possible = typeof outcomes === "function" ? outcomes(input) : outcomes;
    if (!Number.isInteger(possible) || possible < 1) {
      throw new TypeError(
        `the number of outcomes is ${possible}; it must be a whole number from 1`,
      );
    }
    const answers = group.map((at) => calls[at].answer);
    const verdict = test(answers, possible, RISK / groups.length / possible);
    const given = Object.values(input).map(show).join(", ");
    if (verdict !== true) return given ? `for ${given}, ${verdict}` : verdict;
  }
  return true;
}

/** @type {(calls: Call[], outcomes: Outcomes, options?: { rarest?: number }) => true | string} */
export const everyOutcome = (calls, outcomes, { rarest } = {}) =>
  forEachInput(calls, outcomes, (answers, possible, risk) => {
    const needed = Math.ceil(Math.log(risk) / Math.log1p(-(rarest ?? 1 / possible)));
    if (answers.length < needed) {
      throw new RangeError(`to see all of ${possible} outcomes takes repeat = ${needed} or more`);
    }
    const seen = distinct(answers);
    return seen === possible || `${answers.length} calls gave ${seen} of the ${possible} outcomes`;
  });

/**
 * By Chernoff's bound, a share as far from its chance has a probability of at most e^-surprise.
 * @type {(calls: Call[], outcomes: Outcomes) => true | string}
 */
export const evenly = (calls, outcomes) =>
  forEachInput(calls, outcomes, (answers, possible, risk) => {
    const total = answers.length;
    const expected = total / possible;
    /** @type {(found: number, due: number) => number} */
    const part = (found, due) => (found === 0 ? 0 : found * Math.log(found / due));
    /** @type {(times: number) => boolean} */
    const isOdd = (times) =>
      part(times, expected) + part(total - times, total - expected) > -Math.log(risk / 2);
    const groups = native.groups(answers);
    const odd = groups.find((group) => isOdd(group.length));
    const due = `in ${total} calls, where about ${Math.round(expected)} are due`;
    if (odd) return `${show(answers[odd[0]])} came ${odd.length} times ${due}`;
    return groups.length >= possible || !isOdd(0) || `an outcome never came ${due}`;
  });
