import { range } from "judge";

const LARGEST = 100;

export const requires = {
  "stdin holds one number from 1 to 100": ({ stdin }) =>
    /^[1-9]\d*\n?$/.test(stdin) && Number(stdin) <= LARGEST,
};

/**
 * @param {number} number
 * @returns {string}
 */
function say(number) {
  const words = (number % 3 === 0 ? "Fizz" : "") + (number % 5 === 0 ? "Buzz" : "");
  return words || String(number);
}

/**
 * @param {{ stdin: string }} input
 * @returns {string}
 */
export function solve({ stdin }) {
  return range(1, Number(stdin) + 1)
    .map((number) => `${say(number)}\n`)
    .join("");
}

/**
 * @param {object} random
 * @param {number} size from 0 to 1; the whole reach is in play from 0.5 on
 * @returns {{ stdin: string }}
 */
export function generate(random, size) {
  const most = Math.min(LARGEST, 1 + Math.floor(size * 2 * LARGEST));
  const n = random.bool(0.1) ? most : random.int(Math.max(1, most >> 2), most);
  return { stdin: `${n}\n` };
}
