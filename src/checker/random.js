// The `random` that `generate` is given. All of it is drawn through `int`, which is native.

const FRACTIONS = 2 ** 53;

/** @param {(low: number, high: number) => number} int */
export default function makeRandom(int) {
  const float = (low = 0, high = 1) => low + (int(0, FRACTIONS - 1) / FRACTIONS) * (high - low);

  /** @type {<T>(list: Iterable<T>, count: number) => T[]} */
  const sample = (list, count) => {
    const items = [...list];
    if (!(count >= 0 && count <= items.length)) {
      throw new RangeError(`random.sample cannot take ${count} of ${items.length} items`);
    }
    for (let index = 0; index < count; index++) {
      const other = int(index, items.length - 1);
      [items[index], items[other]] = [items[other], items[index]];
    }
    return items.slice(0, count);
  };

  return {
    int,
    float,
    sample,
    bool: (chance = 0.5) => float() < chance,
    /** @type {<T>(list: ArrayLike<T>) => T} */
    pick: (list) => {
      if (list.length === 0) throw new RangeError("random.pick needs at least one item");
      return list[int(0, list.length - 1)];
    },
    /** @type {<T>(list: Iterable<T>) => T[]} */
    shuffle: (list) => {
      const items = [...list];
      return sample(items, items.length);
    },
  };
}
