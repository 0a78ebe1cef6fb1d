const LAST_TERM = 300;

export const requires = {
  "n is at most 300": ({ n }) => n <= LAST_TERM,
};

/**
 * Writes each number out as often as the terms so far say.
 * @param {{ n: number }} input
 * @returns {number}
 */
export function solve({ n }) {
  const terms = [1, 2, 2];
  for (let number = 3; terms.length < n; number++) {
    terms.push(...Array(terms[number - 1]).fill(number));
  }
  return terms[n - 1];
}

/**
 * @param {object} random
 * @param {number} size
 * @returns {{ n: number }}
 */
export function generate(random, size) {
  return { n: random.int(1, Math.ceil(LAST_TERM * Math.min(1, 0.1 + size * 2))) };
}
