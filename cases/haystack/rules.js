import { range, show } from "judge";

/** @typedef {{ grid: string[] }} Input */

const NEEDLE = "N";
const HAY = "#";
const LONGEST_SIDE = 12;
const LONGEST_DRAWN_SIDE = 60;

export const requires = {
  "the grid is a rectangle": ({ grid }) => {
    const row = grid.findIndex((text) => text.length !== grid[0].length);
    return row < 0 || `row ${row} has length ${grid[row].length}, and row 0 has ${grid[0].length}`;
  },
  "every cell is N or #": ({ grid }) => {
    const stray = grid.join("").match(/[^N#]/u);
    return stray === null || `the grid holds ${show(stray[0])}`;
  },
  "there is a needle": ({ grid }) => grid.some((row) => row.includes(NEEDLE)),
  "there is hay": ({ grid }) => grid.some((row) => row.includes(HAY)),
};

export const rules = {
  // A haystack can shed its hay one cell at a time, so every amount up to the best exists.
  "some haystack holds that much hay": ({ grid }, answer) => {
    if (answer < 0) return `${answer} is negative`;
    const { hay } = bestHaystack(grid);
    return answer <= hay || `no needle gathers more than ${hay}`;
  },

  "no haystack holds more hay": ({ grid }, answer) => {
    const { hay, row, column } = bestHaystack(grid);
    return answer >= hay || `the needle at row ${row}, column ${column} gathers ${hay}`;
  },
};

/**
 * Numbers the piles of hay from 1. Cells are indexed as in one string, which has a blank after
 * each row and a blank row above and below, so every cell of the grid has four neighbours.
 * @param {string[]} grid
 * @returns {{ text: string, stride: number, pileAt: Int32Array, sizes: number[] }}
 */
function findPiles(grid) {
  const stride = grid[0].length + 1;
  const text = " ".repeat(stride) + grid.join(" ") + " ".repeat(stride + 1);
  const steps = [-stride, -1, 1, stride];
  const pileAt = new Int32Array(text.length);
  const sizes = [0];

  for (let start = text.indexOf(HAY); start >= 0; start = text.indexOf(HAY, start + 1)) {
    if (pileAt[start] !== 0) continue;
    pileAt[start] = sizes.length;
    const pile = [start];
    for (let done = 0; done < pile.length; done++) {
      for (let side = 0; side < 4; side++) {
        const next = pile[done] + steps[side];
        if (pileAt[next] === 0 && text[next] === HAY) {
          pileAt[next] = sizes.length;
          pile.push(next);
        }
      }
    }
    sizes.push(pile.length);
  }
  return { text, stride, pileAt, sizes };
}

/**
 * The first needle that gathers the most hay. A needle gathers each pile that it touches, once.
 * @param {string[]} grid
 * @returns {{ hay: number, row: number, column: number, holds: Function }} where
 *   `holds(row, column)` says whether a cell is in that needle's haystack
 */
function bestHaystack(grid) {
  const { text, stride, pileAt, sizes } = findPiles(grid);
  let best = { hay: -1 };

  for (let at = text.indexOf(NEEDLE); at >= 0; at = text.indexOf(NEEDLE, at + 1)) {
    const piles = [pileAt[at - stride], pileAt[at - 1], pileAt[at + 1], pileAt[at + stride]];
    let hay = 0;
    for (let side = 0; side < 4; side++) {
      if (piles.indexOf(piles[side]) === side) hay += sizes[piles[side]];
    }
    if (hay > best.hay) best = { hay, at, piles };
  }

  const holds = (row, column) => {
    const at = (row + 1) * stride + column;
    return at === best.at || (text[at] === HAY && best.piles.includes(pileAt[at]));
  };
  return { hay: best.hay, row: Math.floor(best.at / stride) - 1, column: best.at % stride, holds };
}

/**
 * @param {Input} input
 * @returns {number}
 */
export function solve({ grid }) {
  return bestHaystack(grid).hay;
}

/**
 * Rows and columns, at least two cells in all. Strips and full squares are common.
 * @param {object} random
 * @param {number} longest
 * @returns {number[]}
 */
function proportions(random, longest) {
  if (random.bool(0.18)) return random.shuffle([1, longest]);
  if (random.bool(0.15)) return [longest, longest];
  return random.shuffle([random.int(1, longest), random.int(2, longest)]);
}

/**
 * Chooses a pattern for the needles.
 * @param {object} random
 * @returns {(row: number, column: number) => boolean} whether to put a needle in a cell
 */
function needlePattern(random) {
  if (random.bool(0.16)) {
    const everywhere = random.bool();
    return () => everywhere;
  }
  if (random.bool(0.2)) {
    // Walls with few gaps make long, winding piles.
    const [down, across] = random.pick([
      [1, 0],
      [0, 1],
      [1, 1],
    ]);
    const period = random.int(2, 4);
    const phase = random.int(0, period - 1);
    return (row, column) => (row * down + column * across) % period === phase && random.bool(0.88);
  }
  // Near one half, piles are many and ragged, and the choice of needle matters most.
  const density = random.bool(0.7) ? random.float(0.3, 0.6) : random.float(0.05, 0.95);
  return () => random.bool(density);
}

/**
 * @param {object} random
 * @param {number} size from 0 to 1; the whole reach is in play from 0.4 on
 * @returns {Input}
 */
export function generate(random, size) {
  const longest = Math.min(LONGEST_SIDE, 2 + Math.floor(size * 25));
  const [rows, columns] = proportions(random, longest);
  const isNeedle = needlePattern(random);
  const cells = range(rows).flatMap((row) =>
    range(columns).map((column) => (isNeedle(row, column) ? NEEDLE : HAY)),
  );
  for (const needed of [NEEDLE, HAY]) {
    if (!cells.includes(needed)) cells[random.int(0, cells.length - 1)] = needed;
  }
  const text = cells.join("");
  return { grid: range(rows).map((row) => text.slice(row * columns, (row + 1) * columns)) };
}

/**
 * @param {Input} input
 * @returns {string}
 */
export function draw({ grid }) {
  if (Math.max(grid.length, grid[0].length) > LONGEST_DRAWN_SIDE) {
    return `a grid of ${grid.length} by ${grid[0].length}, too large to draw`;
  }
  const { holds } = bestHaystack(grid);
  const lines = grid.map((text, row) => {
    const haystack = [...text].map((cell, column) => (holds(row, column) ? cell : "."));
    return `${text}   ${haystack.join("")}`;
  });
  return [...lines, "left: the grid   right: a biggest haystack"].join("\n");
}
