import { distinct } from "judge";

const MOST_STEPS = 60;

/** @type {Record<string, [number, number]>} */
const MOVES = { N: [0, 1], E: [1, 0], S: [0, -1], W: [-1, 0] };

/**
 * @param {{ steps: string }} input
 * @returns {boolean}
 */
export function solve({ steps }) {
  const squares = [[0, 0]];
  for (const step of steps) squares.push(squares.at(-1).map((at, axis) => at + MOVES[step][axis]));
  return distinct(squares) < squares.length;
}

/**
 * A walk at random crosses itself almost at once. So this one avoids itself, but for one step in half
 * of the cases. Some walks seldom turn, and so get far from the start.
 * @param {object} random
 * @param {number} size
 * @returns {{ steps: string }}
 */
export function generate(random, size) {
  const length = random.int(1, Math.ceil(MOST_STEPS * Math.min(1, 0.1 + size * 2)));
  let [steps, slip] = ["", random.bool() ? random.int(1, length) : Infinity];
  let [x, y] = [0, 0];
  const [seen, straight] = [new Set(["0,0"]), random.pick([0, 0, 0.7, 0.97])];
  while (steps.length < length) {
    const isOld = (step) => seen.has(`${x + MOVES[step][0]},${y + MOVES[step][1]}`);
    const [free, old] = [false, true].map((it) => [..."NESW"].filter((step) => isOld(step) === it));
    const slips = steps.length >= slip && (old.length > 1 || steps.length === length - 1);
    if (!slips && free.length === 0) break;
    const goesOn = !slips && free.includes(steps.at(-1)) && random.bool(straight);
    const step = goesOn ? steps.at(-1) : random.pick(slips ? old : free);
    if (slips) slip = Infinity;
    [x, y, steps] = [x + MOVES[step][0], y + MOVES[step][1], steps + step];
    seen.add(`${x},${y}`);
  }
  return { steps };
}
