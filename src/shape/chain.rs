//! The groupings in which a curried function may take its arguments, by what calling it has shown.

use std::collections::BTreeSet;

use itertools::Itertools;

/// The arguments of one call in a chain such as `f(a, b)(c)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub size: usize,
    /// A none goes after them, so that a Ruby proc does not spread a lone list over its parameters.
    pub spare: bool,
}

impl Group {
    pub fn of(size: usize) -> Self {
        Group { size, spare: false }
    }
}

/// How many arguments a function takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arity {
    pub least: usize,
    pub most: usize,
    /// The parameters that it names and gives no default. Golfers name more than they are given.
    pub declared: usize,
    /// Whether it spreads a lone list over its parameters.
    pub spreads: bool,
}

impl Arity {
    fn admits(self, group: Group) -> bool {
        (self.least..=self.most).contains(&group.size)
            && (!group.spare || self.spreads && group.size == 1)
    }

    /// How surprising it would be for the function to be meant to take this group.
    fn distance(self, group: Group) -> usize {
        match self.declared {
            0 => usize::from(group.size == 0),
            declared => declared.abs_diff(group.size),
        }
    }
}

/// The entry, the function that it returns, the one that that returns, and so on.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    stages: Vec<Arity>,
    /// After how many calls something other than a function has come back.
    ends: BTreeSet<usize>,
}

impl Chain {
    /// Takes in the functions that one call met.
    pub fn saw(&mut self, stages: Vec<Arity>) {
        if stages.len() > self.stages.len() {
            self.stages = stages;
        }
    }

    pub fn ended_after(&mut self, calls: usize) {
        self.ends.insert(calls);
    }

    /// Whether the last function that is known may still return another.
    fn is_open(&self) -> bool {
        self.ends.last().is_none_or(|&calls| calls < self.stages.len())
    }

    /// Whether each call of `groups` goes to a function that has been seen.
    pub fn has_seen(&self, groups: &[Group]) -> bool {
        groups.len() <= self.stages.len().max(1)
    }

    /// Whether the entry names this many parameters, or more.
    pub fn declares(&self, count: usize) -> bool {
        self.stages.first().is_some_and(|arity| arity.declared >= count)
    }

    fn may_end(&self, groups: &[Group]) -> bool {
        self.ends.contains(&groups.len()) || self.is_open() && groups.len() >= self.stages.len()
    }

    pub fn suits(&self, groups: &[Group]) -> bool {
        self.may_end(groups)
            && self.stages.iter().zip(groups).all(|(arity, &group)| arity.admits(group))
    }

    /// Whether one of the functions could take a list of `groups` as several arguments.
    pub fn suits_spread(&self, groups: &[Group]) -> bool {
        let has_room = self.stages.iter().zip(groups).any(|(arity, group)| arity.most > group.size);
        self.may_end(groups) && (has_room || !self.has_seen(groups))
    }

    /// The groupings of `count` arguments that suit, likeliest first. Past the functions that have
    /// been seen, arguments go one at a time, which shows the next.
    pub fn groupings(&self, count: usize) -> Vec<Vec<Group>> {
        let mut all = Vec::new();
        self.extend(Vec::new(), count, &mut all);
        let surprise = |groups: &Vec<Group>| {
            let known = self.stages.iter().zip(groups);
            (known.map(|(arity, &group)| arity.distance(group)).sum::<usize>(), groups.len())
        };
        all.into_iter().filter(|groups| self.suits(groups)).sorted_by_key(surprise).collect()
    }

    fn extend(&self, start: Vec<Group>, left: usize, all: &mut Vec<Vec<Group>>) {
        let Some(arity) = self.stages.get(start.len()) else {
            return all.push([start, vec![Group::of(1); left]].concat());
        };
        if left == 0 && !start.is_empty() {
            return all.extend([start.clone(), [start, vec![Group::of(0)]].concat()]);
        }
        let sizes = (left.min(1)..=left).rev().map(Group::of);
        let spare = (left > 0).then_some(Group { size: 1, spare: true });
        for group in sizes.chain(spare).filter(|&group| arity.admits(group)) {
            self.extend([&start[..], &[group]].concat(), left - group.size, all);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loose(declared: usize) -> Arity {
        Arity { least: 0, most: 99, declared, spreads: false }
    }

    fn groupings(stages: &[Arity], ends: Option<usize>, count: usize) -> String {
        let chain = Chain { stages: stages.to_vec(), ends: ends.into_iter().collect() };
        let size = |group: &Group| format!("{}{}", group.size, if group.spare { "_" } else { "" });
        chain.groupings(count).iter().map(|groups| groups.iter().map(size).join("")).join(" ")
    }

    #[test]
    fn groupings_follow_what_calls_have_shown() {
        let strict = |count| Arity { least: count, most: count, ..loose(count) };
        assert_eq!(groupings(&[loose(3)], None, 3), "3 21 111");
        assert_eq!(groupings(&[loose(3)], Some(1), 3), "3");
        assert_eq!(groupings(&[loose(1)], None, 3), "111 21 3");
        assert_eq!(groupings(&[loose(2), loose(2)], Some(2), 3), "21 12 30");
        assert_eq!(groupings(&[strict(1), strict(2)], None, 3), "12");
        assert_eq!(groupings(&[strict(1), strict(0)], None, 1), "10");
        assert_eq!(groupings(&[strict(3)], None, 2), "");
        assert_eq!(groupings(&[loose(0)], None, 0), "0");
        let proc = Arity { spreads: true, ..loose(2) };
        assert_eq!(groupings(&[proc, strict(1)], Some(2), 2), "11 1_1");
    }
}
