import { difference, range, show, sum } from "judge";

/** @typedef {{ masses: number[] }} Input */
/** @typedef {[number[], number[]]} Teams */

const MOST_PEOPLE = 16;
const HEAVIEST = 200;
const LONGEST_BAR = 40;

// QuickJS holds a BigInt of up to 2^20 bits.
const LARGEST_BITSET = 1_000_000n;

// The most masses that `heaviestByHalves` searches in about a tenth of a second.
const QUICK_SEARCH = 28;

export const requires = {
  "there is at least one mass": ({ masses }) => masses.length > 0,
  "masses are positive": ({ masses }) => {
    const bad = masses.find((mass) => mass <= 0);
    return bad === undefined || `one mass is ${bad}`;
  },
};

export const rules = {
  "every mass is on exactly one team": ({ masses }, [left, right]) => {
    const placed = [...left, ...right];
    const missing = difference(masses, placed);
    const extra = difference(placed, masses);
    const faults = [];
    if (missing.length > 0) faults.push(`the teams leave out ${show(missing)}`);
    if (extra.length > 0) faults.push(`the teams hold an extra ${show(extra)}`);
    return faults.length === 0 || faults.join(", and ");
  },

  "no split is more even": (input, teams) => {
    const found = gap(teams);
    // All gaps have the parity of the total, so 0 and 1 cannot be beaten.
    if (found <= 1n) return true;
    const best = gap(solve(input));
    return found === best || `the teams differ by ${found}, but a gap of ${best} is possible`;
  },
};

/**
 * Each mass is exact in a double, but their sum need not be.
 * @param {number[]} masses
 * @returns {bigint}
 */
function total(masses) {
  return BigInt(sum(masses.map(BigInt)));
}

/**
 * @param {Teams} teams
 * @returns {bigint}
 */
function gap([left, right]) {
  const lead = total(left) - total(right);
  return lead < 0n ? -lead : lead;
}

/**
 * The lighter team of a best split is the heaviest team that has at most half the total.
 * @param {Input} input
 * @returns {Teams}
 */
export function solve({ masses }) {
  const whole = total(masses);
  const limit = whole / 2n;
  const lighter =
    whole <= LARGEST_BITSET
      ? heaviestByBitset(masses, limit)
      : (perfectTeam(masses, limit) ?? heaviestByHalves(masses, limit));
  return [lighter, difference(masses, lighter)];
}

/**
 * A shortcut for masses that are both many and large, which nearly always split perfectly. It
 * deals out the heavy ones greedily and searches among the rest. The team counts only when it is
 * provably best: all totals are multiples of the masses' common divisor, and the next is too much.
 * @param {number[]} masses
 * @param {bigint} limit
 * @returns {number[] | undefined}
 */
function perfectTeam(masses, limit) {
  if (masses.length <= QUICK_SEARCH) return undefined;
  const falling = [...masses].sort((a, b) => b - a);
  const dealt = [[], []];
  let lead = 0;
  for (const mass of falling.slice(0, -QUICK_SEARCH)) {
    dealt[lead > 0 ? 1 : 0].push(mass);
    lead += lead > 0 ? -mass : mass;
  }
  const start = dealt[lead > 0 ? 1 : 0];
  const team = [...start, ...heaviestByHalves(falling.slice(-QUICK_SEARCH), limit - total(start))];
  return total(team) + BigInt(masses.reduce(commonDivisor)) > limit ? team : undefined;
}

/**
 * @param {number} a
 * @param {number} b
 * @returns {number}
 */
function commonDivisor(a, b) {
  return b === 0 ? a : commonDivisor(b, a % b);
}

/**
 * The heaviest team within a limit, for many small masses. Bit t of `reachable[i]` says that
 * some of the first i masses add up to t.
 * @param {number[]} masses
 * @param {bigint} limit
 * @returns {number[]}
 */
function heaviestByBitset(masses, limit) {
  const withinLimit = (2n << limit) - 1n;
  const reachable = [1n];
  for (const mass of masses) {
    const before = reachable.at(-1);
    reachable.push((before | (before << BigInt(mass))) & withinLimit);
  }

  const team = [];
  let rest = reachable.at(-1).toString(2).length - 1;
  for (let i = masses.length - 1; i >= 0; i--) {
    if (((reachable[i] >> BigInt(rest)) & 1n) === 0n) {
      team.unshift(masses[i]);
      rest -= masses[i];
    }
  }
  return team;
}

/**
 * The heaviest team within a limit, for a few masses of any size: it pairs a total from one half
 * of the people with a total from the other.
 * @param {number[]} masses
 * @param {bigint} limit
 * @returns {number[]}
 */
function heaviestByHalves(masses, limit) {
  const front = reachableTotals(masses.slice(0, masses.length >> 1));
  const back = reachableTotals(masses.slice(masses.length >> 1));

  let best = { total: -1n };
  let partner = back.length - 1;
  for (const first of front) {
    if (first.total > limit) break;
    while (first.total + back[partner].total > limit) partner--;
    const together = first.total + back[partner].total;
    if (together > best.total) best = { total: together, parts: [first, back[partner]] };
  }

  const team = [];
  for (const part of best.parts) {
    for (let link = part; link.from !== undefined; link = link.from) team.push(link.mass);
  }
  return team;
}

/** @typedef {{ total: bigint, mass?: number, from?: Reached }} Reached */

/**
 * Every total that some of the masses make, once and in rising order, with how it was reached.
 * @param {number[]} masses
 * @returns {Reached[]}
 */
function reachableTotals(masses) {
  let totals = [{ total: 0n }];
  for (const mass of masses) {
    const added = BigInt(mass);
    const merged = [];
    let kept = 0;
    for (const from of totals) {
      const raised = from.total + added;
      while (kept < totals.length && totals[kept].total <= raised) merged.push(totals[kept++]);
      if (merged.at(-1).total !== raised) merged.push({ total: raised, mass, from });
    }
    totals = merged;
  }
  return totals;
}

/**
 * Ways to choose `count` masses. Many masses drawn evenly nearly always split to within 1, so
 * most of these aim at a wider gap, or at a best split that is hard to come by.
 */
const crowds = {
  mixed: (random, count, heaviest) => range(count).map(() => random.int(1, heaviest)),

  extremes: (random, count, heaviest) =>
    range(count).map(() => random.pick([1, heaviest, random.int(1, heaviest)])),

  repeats: (random, count, heaviest) => {
    const kinds = crowds.mixed(random, random.int(1, 3), heaviest);
    return range(count).map(() => random.pick(kinds));
  },

  multiples: (random, count, heaviest) => {
    const unit = random.pick([2, 2, random.int(3, 10)]);
    return crowds.mixed(random, count, Math.floor(heaviest / unit)).map((mass) => mass * unit);
  },

  similar: (random, count, heaviest) => {
    const lightest = random.int(heaviest >> 1, heaviest - 1);
    return range(count).map(() => random.int(lightest, heaviest));
  },

  lopsided: (random, count, heaviest) => [
    random.int(heaviest >> 1, heaviest),
    ...crowds.mixed(random, count - 1, Math.ceil(heaviest / count)),
  ],
};

/**
 * @param {object} random
 * @param {number} size from 0 to 1; the whole reach is in play from 0.4 on
 * @returns {Input}
 */
export function generate(random, size) {
  const scale = Math.min(1, 0.1 + size * 2.25);
  const most = Math.ceil(MOST_PEOPLE * scale);
  const count = random.bool(0.2) ? most : random.int(1, most);
  const crowd = random.pick([crowds.mixed, crowds.repeats, ...Object.values(crowds)]);
  return { masses: random.shuffle(crowd(random, count, Math.ceil(HEAVIEST * scale))) };
}

/**
 * One bar for each team, as long as the team is heavy.
 * @param {Input} input
 * @param {Teams} [teams]
 * @returns {string}
 */
export function draw({ masses }, teams) {
  if (teams === undefined) return `${total(masses)} in all, to share between two teams`;
  const totals = teams.map(total);
  const heaviest = Math.max(1, ...totals.map(Number));
  const digits = Math.max(...totals.map((weight) => String(weight).length));
  const lines = totals.map((weight, side) => {
    const bar = "#".repeat(Math.max(0, Math.round((Number(weight) / heaviest) * LONGEST_BAR)));
    const label = String(weight).padStart(digits);
    return `${bar.padEnd(LONGEST_BAR, ".")} ${label} ${show(teams[side])}`;
  });
  return lines.join("\n");
}
