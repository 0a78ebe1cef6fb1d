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
