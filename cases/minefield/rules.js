import { duplicates, range, show } from "judge";

/** @typedef {[number, number]} Cell */
/** @typedef {{ n: number, m: number, mines: Cell[] }} Input */

const LONGEST_SIDE = 25;
const LONGEST_DRAWN_SIDE = 60;

export const requires = {
  "the field has a row and a column": ({ n, m }) => (n >= 1 && m >= 1) || `it is ${n} by ${m}`,
  "mines are inside the field": ({ n, m, mines }) => {
    const outside = mines.find(([row, column]) => row < 0 || row >= n || column < 0 || column >= m);
    return outside === undefined || `${show(outside)} is outside a field of ${n} by ${m}`;
  },
  "no mine is listed twice": ({ mines }) => {
    const repeated = duplicates(mines);
    return repeated.length === 0 || `${show(repeated[0])} is listed more than once`;
  },
  "the start and the end are clear": ({ n, m, mines }) => {
    const blocker = mines.find(([row, column]) => row + column === 0 || row + column === n + m - 2);
    return blocker === undefined || `there is a mine on ${show(blocker)}`;
  },
};

export const rules = {
  "the answer is the number of safe paths": (input, answer) => {
    const paths = solve(input);
    if (answer === paths) return true;
    return answer < paths
      ? `${answer} is ${paths - answer} too few`
      : `${answer} is ${answer - paths} too many`;
  },
};

/**
 * Fills a table backward from the exit, each cell being the sum of the cells below and to its
 * right. Only one row of the table is kept.
 * @param {Input} input
 * @returns {bigint}
 */
export function solve({ n, m, mines }) {
  const mined = new Set(mines.map(([row, column]) => row * m + column));
  const paths = new Array(m + 1).fill(0n);
  paths[m - 1] = 1n;
  for (let row = n - 1; row >= 0; row--) {
    for (let column = m - 1; column >= 0; column--) {
      paths[column] = mined.has(row * m + column) ? 0n : paths[column] + paths[column + 1];
    }
  }
  return paths[0];
}

/**
 * Rows and columns. Strips, full squares and fields with over 2^32 paths are common.
 * @param {object} random
 * @param {number} longest
 * @returns {number[]}
 */
function proportions(random, longest) {
  if (random.bool(0.16)) return random.shuffle([1, longest]);
  if (random.bool(0.15)) return [longest, longest];
  const shortest = random.bool(0.3) ? Math.ceil(longest * 0.75) : 1;
  return [random.int(shortest, longest), random.int(shortest, longest)];
}

/**
 * The cells of one path from the start to the end, as `row * m + column`.
 * @param {object} random
 * @param {number} n
 * @param {number} m
 * @returns {number[]}
 */
function randomPath(random, n, m) {
  const steps = random.shuffle([...new Array(n - 1).fill(m), ...new Array(m - 1).fill(1)]);
  const path = [0];
  for (const step of steps) path.push(path.at(-1) + step);
  return path;
}

/**
 * @param {object} random
 * @param {number} size from 0 to 1; the whole reach is in play from 0.4 on
 * @returns {Input}
 */
export function generate(random, size) {
  const [n, m] = proportions(random, Math.min(LONGEST_SIDE, 2 + Math.floor(size * 58)));

  // Many mines placed freely nearly always block the field, so most cases keep one path clear.
  const clear = new Set(random.bool(0.7) ? randomPath(random, n, m) : [0, n * m - 1]);
  const free = range(n * m).filter((cell) => !clear.has(cell));

  const mostMines = random.pick([3, 10, free.length >> 3, free.length >> 2, free.length >> 1]);
  const count = random.bool(0.15) ? random.pick([0, free.length]) : random.int(1, mostMines + 1);
  const mines = random.shuffle(free).slice(0, count);
  return { n, m, mines: mines.map((cell) => [Math.floor(cell / m), cell % m]) };
}

/**
 * @param {Input} input
 * @returns {string}
 */
export function draw({ n, m, mines }) {
  if (Math.max(n, m) > LONGEST_DRAWN_SIDE) return `a field of ${n} by ${m}, too large to draw`;
  const field = range(n).map(() => new Array(m).fill("."));
  for (const [row, column] of mines) field[row][column] = "*";
  field[n - 1][m - 1] = "E";
  field[0][0] = "S";
  return [...field.map((row) => row.join("")), "S start   E end   * mine"].join("\n");
}
