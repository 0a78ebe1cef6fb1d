import {
  components,
  cutCells,
  difference,
  drawPoints,
  duplicates,
  intersection,
  range,
  show,
} from "judge";

/** @typedef {[number, number]} Cell */
/** @typedef {{ food: Cell[], n: number }} Input */

const MOST_FOOD = 18;
const EDGE = 20;
const DIAGONAL = { diagonal: true };
const STEPS = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy]));
const DIRECTIONS = STEPS.filter(([dx, dy]) => dx !== 0 || dy !== 0);

export const requires = {
  "no food cell is listed twice": ({ food }) => listedOnce(food),
  "n is from 0 to the number of food cells": ({ food, n }) =>
    (n >= 0 && n <= food.length) || `n is ${n}, and food lists ${food.length}`,
};

export const rules = {
  "no cell is listed twice": (_input, network) => listedOnce(network),

  "exactly n cells are food": ({ food, n }, network) => {
    const eaten = intersection(network, food);
    if (eaten.length === n) return true;
    if (eaten.length === 0) return `n is ${n}, but the network holds no food`;
    return `n is ${n}, but the network holds ${eaten.length}: ${show(eaten)}`;
  },

  "the network is connected": (_input, network) => {
    const pieces = components(network, DIAGONAL);
    if (pieces.length <= 1) return true;
    const [[first], [second]] = pieces;
    return `it is in ${pieces.length} pieces, and ${show(second)} is cut off from ${show(first)}`;
  },

  "every cell is needed": ({ food }, network) => {
    const spare = spareCells(food, network);
    return (
      spare.length === 0 ||
      `${show(spare[0])} is not food, and the network is still connected without it`
    );
  },
};

/**
 * @param {Cell[]} cells
 * @returns {true | string}
 */
function listedOnce(cells) {
  const repeated = duplicates(cells);
  return repeated.length === 0 || `${show(repeated[0])} is listed more than once`;
}

/**
 * The cells that a connected network can do without, each taken alone. Taking away food always
 * changes the count, so food is never spare; any other cell is spare unless it is a cut cell.
 * @param {Cell[]} food
 * @param {Cell[]} network
 * @returns {Cell[]}
 */
function spareCells(food, network) {
  return difference(difference(network, food), cutCells(network, DIAGONAL));
}

/**
 * Joins the first n food cells in order of x and then y. A path from one of them back toward the
 * one before only meets cells that sort earlier, so it never runs into food that was left out,
 * however tightly that food is packed.
 * @param {Input} input
 * @returns {Cell[]}
 */
export function solve({ food, n }) {
  const chosen = [...food].sort(([ax, ay], [bx, by]) => ax - bx || ay - by).slice(0, n);
  const grown = new Map();
  const touches = ([x, y]) => STEPS.some(([dx, dy]) => grown.has(`${x + dx},${y + dy}`));

  chosen.forEach((start, index) => {
    const path = [start];
    while (index > 0 && !touches(path.at(-1))) {
      path.push(stepToward(path.at(-1), chosen[index - 1]));
    }
    for (const [x, y] of path) grown.set(`${x},${y}`, [x, y]);
  });

  // One cell at a time, since two cells may each be spare only while the other is there.
  let network = [...grown.values()];
  for (;;) {
    const [spare] = spareCells(chosen, network);
    if (spare === undefined) return network;
    network = difference(network, [spare]);
  }
}

/**
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Cell}
 */
function stepToward([x, y], [toX, toY]) {
  return [x + Math.sign(toX - x), y + Math.sign(toY - y)];
}

/** Ways to lay out about `count` food cells, no more than `2 * reach` apart. They may repeat. */
const layouts = {
  scattered: (random, count, reach) =>
    range(count).map(() => [random.int(-reach, reach), random.int(-reach, reach)]),

  border: (random, count, reach) =>
    range(count).map(() =>
      random.shuffle([
        random.pick([-reach, reach]),
        random.pick([-reach, reach, random.int(-reach, reach), random.int(-reach, reach)]),
      ]),
    ),

  cluster: (random, count) => random.sample(rectangle(random.int(4, 7), random.int(5, 7)), count),

  block: (random, count) => rectangle(MOST_FOOD, random.int(3, 5)).slice(0, count),

  line: (random, count) => {
    const [dx, dy] = random.pick(DIRECTIONS);
    const stride = random.int(1, 2);
    return range(count).map((i) => [i * stride * dx, i * stride * dy]);
  },

  ring: (random, count) => {
    const width = random.int(3, Math.max(3, count >> 2) + 1);
    const height = Math.max(3, (count >> 1) + 2 - width);
    const onRim = ([x, y]) => x % (width - 1) === 0 || y % (height - 1) === 0;
    const area = rectangle(width, height);
    const rim = area.filter(onRim);
    return [...rim, random.pick(difference(area, rim))].slice(0, count);
  },

  clumps: (random, count, reach) => {
    const centres = layouts.scattered(random, random.int(2, 4), reach - 1);
    const near = centres.flatMap(([x, y]) => STEPS.map(([dx, dy]) => [x + dx, y + dy]));
    return random.sample(near, count);
  },
};

/**
 * @param {number} width
 * @param {number} height
 * @returns {Cell[]} column after column
 */
function rectangle(width, height) {
  return range(width).flatMap((x) => range(height).map((y) => [x, y]));
}

/**
 * A shift along one axis that brings all the coordinates within the edges, often right up to one.
 * @param {object} random
 * @param {number[]} coordinates
 * @returns {number}
 */
function offset(random, coordinates) {
  const lowest = -EDGE - Math.min(...coordinates);
  const highest = EDGE - Math.max(...coordinates);
  return random.bool(0.25) ? random.pick([lowest, highest]) : random.int(lowest, highest);
}

/**
 * @param {object} random
 * @param {number} size from 0 to 1; the whole reach is in play from 0.4 on
 * @returns {Input}
 */
export function generate(random, size) {
  const scale = Math.min(1, 0.1 + size * 2.25);
  const most = Math.ceil(MOST_FOOD * scale);
  const count = random.bool(0.3) ? most : random.int(0, most);
  if (count === 0) return { food: [], n: 0 };

  const layout = random.pick([layouts.scattered, ...Object.values(layouts)]);
  const laid = layout(random, count, Math.ceil(EDGE * scale));
  const distinct = [...new Map(laid.map((cell) => [String(cell), cell])).values()];
  const [dx, dy] = [0, 1].map((axis) =>
    offset(
      random,
      distinct.map((cell) => cell[axis]),
    ),
  );
  const food = random.shuffle(distinct.map(([x, y]) => [x + dx, y + dy]));

  if (random.bool(0.08)) return { food, n: 0 };
  return { food, n: random.bool(0.2) ? food.length : random.int(1, food.length) };
}

/**
 * The cells worth pointing out in a picture, and what is wrong with them.
 * @param {Cell[]} food
 * @param {Cell[]} network
 * @returns {{ cells: Cell[], label: string }}
 */
function faults(food, network) {
  const repeated = duplicates(network);
  if (repeated.length > 0) return { cells: repeated, label: "listed twice" };
  const pieces = components(network, DIAGONAL);
  if (pieces.length > 1) return { cells: pieces.slice(1).flat(), label: "cut off" };
  return { cells: spareCells(food, network), label: "not needed" };
}

/**
 * @param {Input} input
 * @param {Cell[]} [network]
 * @returns {string}
 */
export function draw({ food }, network = []) {
  if (food.length === 0 && network.length === 0) return "no food and no network";
  const { cells, label } = faults(food, network);
  const picture = drawPoints({
    o: food,
    "#": network,
    "@": intersection(network, food),
    "!": cells,
  });
  const legend = ["o food", "# network", "@ food in the network"];
  if (cells.length > 0) legend.push(`! ${label}`);
  return `${picture.trimEnd()}\n${legend.join("   ")}`;
}
