// Everything here is optional. `judge lint sum` audits it.

import { range, sum } from "judge";

// What makes an input valid. Shrinking a counterexample never leaves it.
export const requires = {
  "stdin is one line of numbers": ({ stdin }) => /^\d+( \d+)*\n$/.test(stdin),
};

// One right answer. Change this first, and the answer in examples.toml with it.
export function solve(input) {
  return `${sum(input.stdin.split(" ").map(Number))}\n`;
}

// One random input. `size` runs from 0 to 1: cover all that the statement allows.
export function generate(random, size) {
  const most = 1 + Math.round(size * 9);
  return {
    stdin: `${range(random.int(1, most)).map(() => random.int(0, 99)).join(" ")}\n`,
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
