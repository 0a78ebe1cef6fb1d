// Everything here is optional. `judge lint total` audits it.

import { range, sum } from "judge";

// What makes an input valid. Shrinking a counterexample never leaves it.
export const requires = {
  "nothing is empty or negative": (input) => {
    const isFine = (part) =>
      Array.isArray(part) ? part.length > 0 && part.every(isFine) : part !== "" && !(part < 0);
    return Object.values(input).every(isFine);
  },
};

// One right answer. Change this first, and the answer in examples.toml with it.
export function solve(input) {
  const size = (part) => (typeof part === "string" ? part.length : Math.floor(Number(part)));
  const n = sum(Object.values(input).flat(Infinity).map(size));
  return n;
}

// One random input. `size` runs from 0 to 1: cover all that the statement allows.
export function generate(random, size) {
  const most = 1 + Math.round(size * 9);
  return {
    a: random.int(0, 10 * most),
    xs: range(random.int(1, most)).map(() => random.int(0, 10 * most)),
    b: random.int(0, 10 * most),
  };
}

// An answer is right when it equals the one from `solve`. If many answers are right, name the rules
// instead. Each returns true, or a string that says what is wrong.
//
// export const rules = {
//   "the answer is not empty": (input, answer) => answer.length > 0 || "it is empty",
// };

// A text picture, shown with a failure.
//
// export function draw(input, answer) {}
