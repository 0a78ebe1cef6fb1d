//! The short expressions that longer ones are made of, with one for each list of values.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;

use super::arithmetic::{ATOM, Arithmetic, Lanes, NONE, Operator, SIGNED, WIDTH, vectorised};
use super::effort::FormulaEffort;
use super::{Column, MOST_ROWS};

const INDEX_BITS: u32 = 20;

/// About how many pairs one piece of work has.
const PIECE: usize = 1 << 16;

/// A sign, and what it makes of the value after it.
type Prefix = (&'static str, fn(i32) -> i32);

/// An expression: the number of its shelf, and its index there.
#[derive(Clone, Copy, Debug)]
pub struct ShelfPlace(u32);

#[derive(Clone, Copy)]
enum Recipe {
    Leaf(u32),
    Brackets(ShelfPlace),
    /// `-`, the complement or `!`, by its index.
    Sign(u8, ShelfPlace),
    /// By the operator's index.
    Pair(u8, ShelfPlace, ShelfPlace),
}

/// Expressions of one length that bind equally tightly.
#[derive(Default)]
pub struct Shelf {
    number: usize,
    pub length: usize,
    pub level: u8,
    /// For each [`WIDTH`] expressions, their values in each row.
    values: Vec<Lanes>,
    recipes: Vec<Recipe>,
}

pub struct ExpressionStore {
    pub arithmetic: &'static Arithmetic,
    pub rows: usize,
    leaves: Vec<Column>,
    pub shelves: Vec<Shelf>,
    /// Open addressing. A slot has 28 bits of a hash, 4 of a level, and a place.
    seen: Vec<AtomicU64>,
    /// All expressions up to this length are here, unless it ran out of room in the last.
    pub length: usize,
    pub count: usize,
}

/// Two shelves under an operator. Each of the `few` meets some blocks of the `many`.
#[derive(Clone)]
pub struct Pairing<'a> {
    pub operator: (u8, Operator),
    pub few: &'a Shelf,
    pub many: &'a Shelf,
    pub blocks: std::ops::Range<usize>,
    pub few_is_left: bool,
}

/// What one thread adds to a store.
struct Filler<'a> {
    store: &'a ExpressionStore,
    /// The next number for a shelf, and how many expressions have been added by all threads.
    counters: &'a [AtomicUsize; 2],
    shelves: Vec<Shelf>,
    rows: [Lanes; MOST_ROWS],
}

impl ShelfPlace {
    fn parts(self) -> (usize, usize) {
        ((self.0 >> INDEX_BITS) as usize, (self.0 & ((1 << INDEX_BITS) - 1)) as usize)
    }
}

impl Shelf {
    pub fn count(&self) -> usize {
        self.recipes.len()
    }

    pub fn blocks(&self) -> std::ops::Range<usize> {
        0..self.count().div_ceil(WIDTH)
    }

    pub fn place(&self, index: usize) -> ShelfPlace {
        ShelfPlace((self.number << INDEX_BITS | index) as u32)
    }

    /// The rows of a block, and a bit for each lane that is in use.
    pub fn block(&self, block: usize, rows: usize) -> (&[Lanes], u32) {
        let used = (self.count() - block * WIDTH).min(WIDTH);
        (&self.values[block * rows..][..rows], u32::MAX >> (WIDTH - used))
    }

    pub fn values(&self, index: usize, rows: usize) -> impl Iterator<Item = i32> + Clone {
        self.values[index / WIDTH * rows..][..rows].iter().map(move |it| it[index % WIDTH])
    }
}

/// The numbers of the bits that are set.
pub fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// A bit for each lane that passes.
#[inline(always)]
pub fn mask_of(lanes: &Lanes, test: impl Fn(i32) -> bool) -> u32 {
    let mut mask = 0;
    for (at, &value) in lanes.iter().enumerate() {
        mask |= u32::from(test(value)) << at;
    }
    mask
}

/// One more value in two hashes. The first picks a slot, and the second is kept in it.
#[inline(always)]
fn mixed([a, b]: [u32; 2], value: i32) -> [u32; 2] {
    let a = (a ^ value as u32).wrapping_mul(0x9e37_79b1);
    let b = b.wrapping_add(value as u32).wrapping_mul(0x85eb_ca6b);
    [a ^ a >> 15, b ^ b >> 13]
}

impl ExpressionStore {
    pub fn new(arithmetic: &'static Arithmetic, rows: usize, leaves: Vec<Column>) -> Self {
        ExpressionStore {
            arithmetic,
            rows,
            leaves,
            shelves: Vec::new(),
            seen: Vec::new(),
            length: 0,
            count: 0,
        }
    }

    pub fn of_length(
        &self,
        length: usize,
        least_level: u8,
    ) -> impl Iterator<Item = &Shelf> + Clone {
        self.shelves.iter().filter(move |it| it.length == length && it.level >= least_level)
    }

    /// The signs that may go before a value.
    pub fn signs(&self) -> impl Iterator<Item = Prefix> + use<> {
        let all: [Prefix; 3] = [
            ("-", i32::wrapping_neg),
            (self.arithmetic.complement, |it| !it),
            ("!", |it| (it == 0).into()),
        ];
        all.into_iter().take(2 + usize::from(self.arithmetic.has_not))
    }

    pub fn takes_sign(&self, level: u8) -> bool {
        level == SIGNED || level == ATOM || level > SIGNED && self.arithmetic.signs_power
    }

    pub fn text(&self, place: ShelfPlace) -> String {
        let (shelf, index) = place.parts();
        match self.shelves[shelf].recipes[index] {
            Recipe::Leaf(at) => self.leaves[at as usize].text.clone(),
            Recipe::Brackets(inner) => format!("({})", self.text(inner)),
            Recipe::Sign(at, inner) => {
                self.signs().skip(at.into()).take(1).map(|it| it.0).join("") + &self.text(inner)
            }
            Recipe::Pair(at, left, right) => {
                self.text(left)
                    + self.arithmetic.operators[usize::from(at)].sign
                    + &self.text(right)
            }
        }
    }

    /// The slots that may hold an expression with this hash, in order.
    fn slots(&self, hash: u32) -> impl Iterator<Item = &AtomicU64> {
        let start = ((u64::from(hash) * self.seen.len() as u64) >> 32) as usize;
        self.seen[start..].iter().chain(&self.seen[..start])
    }

    /// An expression with these values, which has at most `length` and binds tightly enough.
    pub fn find(&self, values: &[i32], length: usize, least_level: u8) -> Option<ShelfPlace> {
        let [first, second] = values.iter().copied().fold([1, 2], mixed);
        let held = self.slots(first).map(|it| it.load(Relaxed)).take_while(|&it| it != 0);
        let alike = held.filter(|it| it >> 36 == u64::from(second >> 4));
        alike.map(|it| ShelfPlace(it as u32)).find(|place| {
            let (shelf, index) = (&self.shelves[place.parts().0], place.parts().1);
            shelf.length <= length
                && shelf.level >= least_level
                && shelf.values(index, self.rows).eq(values.iter().copied())
        })
    }

    /// Takes a slot for an expression, unless one with its values binds as tightly.
    #[inline(always)]
    fn claim(
        &self,
        [first, second]: [u32; 2],
        level: u8,
        place: impl FnOnce() -> ShelfPlace,
    ) -> bool {
        let head = u64::from(second >> 4) << 4 | u64::from(level);
        for slot in self.slots(first) {
            let held = slot.load(Relaxed) >> 32;
            if held == 0 {
                // If another thread takes it too, one of the two is only not found again.
                slot.store(head << 32 | u64::from(place().0), Relaxed);
                return true;
            } else if held >> 4 == head >> 4 && held >= head {
                break;
            }
        }
        false
    }

    /// Every way to put two expressions of the store together into one of this length.
    pub fn pairings(
        &self,
        length: usize,
        is_wanted: impl Fn(Operator) -> bool,
    ) -> Vec<Pairing<'_>> {
        let mut all = Vec::new();
        for (at, &operator) in (0..).zip(self.arithmetic.operators).filter(|it| is_wanted(*it.1)) {
            let ([least_left, least_right], both) =
                (operator.least_levels(), length.saturating_sub(operator.sign.len()));
            let lefts = self.shelves.iter().filter(|it| it.length < both && it.level >= least_left);
            for left in lefts {
                for right in self.of_length(both - left.length, least_right) {
                    let is_mirrored = left.level >= least_right && left.number < right.number;
                    if operator.commutes() && is_mirrored {
                        continue;
                    }
                    let few_is_left = left.count() < right.count();
                    let (few, many) = if few_is_left { (left, right) } else { (right, left) };
                    let (step, end) =
                        ((PIECE / WIDTH / few.count().max(1)).max(1), many.blocks().end);
                    all.extend(many.blocks().step_by(step).map(|start| {
                        let blocks = start..end.min(start + step);
                        Pairing { operator: (at, operator), few, many, blocks, few_is_left }
                    }));
                }
            }
        }
        all
    }

    /// About how many expressions the next length will add.
    pub fn expected(&self) -> usize {
        let of = |length| self.of_length(length, 0).map(Shelf::count).sum::<usize>();
        (of(self.length) * 7).max(of(self.length.saturating_sub(1)) * 40).max(2000)
    }

    /// Adds the expressions of the next length, up to `room` in all.
    pub fn grow(&mut self, effort: &FormulaEffort, room: usize) {
        let room = room.min(self.count + self.expected() * 2);
        self.seen =
            std::iter::repeat_with(AtomicU64::default).take(room + room / 4 + PIECE).collect();
        for (shelf, index) in
            self.shelves.iter().flat_map(|it| (0..it.count()).map(move |at| (it, at)))
        {
            let hash = shelf.values(index, self.rows).fold([1, 2], mixed);
            self.claim(hash, shelf.level, || shelf.place(index));
        }
        let length = self.length + 1;
        let counters = &[self.shelves.len(), self.count].map(AtomicUsize::new);
        let filler =
            || Filler { store: self, counters, shelves: Vec::new(), rows: [[0; WIDTH]; MOST_ROWS] };
        let mut first = filler();
        first.add_singles(length);
        // The tightest come first, since they make the looser ones with their values needless.
        let is_operand = |it: Operator| self.arithmetic.truth_is_number || !it.compares();
        let mut pairings = self.pairings(length, is_operand);
        pairings.sort_by_key(|it| u8::MAX - it.operator.1.level);
        let fillers = effort.share(&pairings, filler, |filler, pairing| {
            if counters[1].load(Relaxed) < room {
                effort.spend(pairing.few.count() * pairing.blocks.len() * self.rows * 4);
                vectorised(
                    #[inline(always)]
                    || filler.add_pairs(pairing, room),
                );
            }
        });
        let added = fillers.into_iter().chain([first]).flat_map(|it| it.shelves);
        let added = added.sorted_by_key(|it| it.number).collect_vec();
        self.shelves.extend(added);
        (self.length, self.count) = (length, counters[1].load(Relaxed));
    }
}

impl Filler<'_> {
    /// Those with no operator between two others.
    fn add_singles(&mut self, length: usize) {
        let store = self.store;
        for (at, leaf) in (0..).zip(&store.leaves).filter(|(_, it)| it.text.len() == length) {
            self.rows.iter_mut().zip(&leaf.values).for_each(|(row, &it)| row[0] = it);
            self.add(1, ATOM, |_| Recipe::Leaf(at));
        }
        let mut each =
            |shelf: &Shelf, level, work: fn(i32) -> i32, recipe: &dyn Fn(ShelfPlace) -> Recipe| {
                for block in shelf.blocks() {
                    let (rows, used) = shelf.block(block, store.rows);
                    self.rows.iter_mut().zip(rows).for_each(|(row, it)| *row = it.map(work));
                    self.add(used, level, |lane| recipe(shelf.place(block * WIDTH + lane)));
                }
            };
        for shelf in
            store.of_length(length.wrapping_sub(2), 0).filter(|it| !store.takes_sign(it.level))
        {
            each(shelf, ATOM, |it| it, &Recipe::Brackets);
        }
        for shelf in store.of_length(length - 1, SIGNED).filter(|it| store.takes_sign(it.level)) {
            for (at, (_, work)) in (0..).zip(store.signs()) {
                each(shelf, SIGNED, work, &|inner| Recipe::Sign(at, inner));
            }
        }
    }

    #[inline(always)]
    fn add_pairs(&mut self, pairing: &Pairing, room: usize) {
        let Pairing { operator: (number, operator), few, many, few_is_left, .. } = *pairing;
        let ExpressionStore { arithmetic, rows, .. } = *self.store;
        for index in (0..few.count()).take_while(|_| self.counters[1].load(Relaxed) < room) {
            for block in pairing.blocks.clone() {
                let (lanes, used) = many.block(block, rows);
                for ((row, lanes), value) in
                    self.rows.iter_mut().zip(lanes).zip(few.values(index, rows))
                {
                    let same = &[value; WIDTH];
                    let (left, right) = if few_is_left { (same, lanes) } else { (lanes, same) };
                    *row = arithmetic.work(operator.operation, left, right);
                }
                self.add(used, operator.level, |lane| {
                    let (one, other) = (few.place(index), many.place(block * WIDTH + lane));
                    let (left, right) = if few_is_left { (one, other) } else { (other, one) };
                    Recipe::Pair(number, left, right)
                });
            }
        }
    }

    /// Keeps those of the `used` lanes of `self.rows` that have new values.
    #[inline(always)]
    fn add(&mut self, mut used: u32, level: u8, recipe: impl Fn(usize) -> Recipe) {
        let (store, rows) = (self.store, &self.rows[..self.store.rows]);
        let (mut firsts, mut seconds) = ([1; WIDTH], [2; WIDTH]);
        for row in rows {
            used &= mask_of(row, |it| it != NONE);
            for at in 0..WIDTH {
                [firsts[at], seconds[at]] = mixed([firsts[at], seconds[at]], row[at]);
            }
        }
        let has_room = |it: &Shelf| it.level == level && it.count() + WIDTH <= 1 << INDEX_BITS;
        let at = self.shelves.iter().rposition(has_room).unwrap_or_else(|| {
            let number = self.counters[0].fetch_add(1, Relaxed);
            self.shelves.push(Shelf {
                number,
                length: store.length + 1,
                level,
                ..Shelf::default()
            });
            self.shelves.len() - 1
        });
        // The slots are read once before they are needed, so that their fetches overlap.
        let held = firsts.iter().filter_map(|&it| store.slots(it).next());
        std::hint::black_box(held.fold(0, |all, it| all | it.load(Relaxed)));
        let shelf = &mut self.shelves[at];
        let before = shelf.count();
        for lane in lanes_of(used) {
            let index = shelf.count();
            if store.claim([firsts[lane], seconds[lane]], level, || shelf.place(index)) {
                shelf.values.resize((index / WIDTH + 1) * rows.len(), [1; WIDTH]);
                for (to, row) in shelf.values[index / WIDTH * rows.len()..].iter_mut().zip(rows) {
                    to[index % WIDTH] = row[lane];
                }
                shelf.recipes.push(recipe(lane));
            }
        }
        if shelf.count() > before {
            self.counters[1].fetch_add(shelf.count() - before, Relaxed);
        }
    }
}
