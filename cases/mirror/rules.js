import { range } from "judge";

/** @typedef {number | Ragged[]} Ragged */

const DEEPEST = 6;
const LONGEST = 6;

export const requires = {
  "each number is a digit": ({ items }) => items.flat(Infinity).every((n) => n >= 0 && n <= 9),
};

/** @type {(item: Ragged) => Ragged} */
const mirrored = (item) => (Array.isArray(item) ? item.map(mirrored).reverse() : item);

/** @type {(input: { items: Ragged[] }) => Ragged} */
export const solve = ({ items }) => mirrored(items);

/**
 * @param {object} random
 * @param {number} size
 * @returns {{ items: Ragged[] }}
 */
export function generate(random, size) {
  /** @type {(depth: number) => Ragged[]} */
  const list = (depth) =>
    range(random.int(0, LONGEST)).map(() =>
      depth > 1 && random.bool(0.35) ? list(depth - 1) : random.int(0, 9),
    );
  return { items: list(1 + Math.round(size * (DEEPEST - 1))) };
}
