//! Connectivity of cells on a square grid, in linear time and without recursion.

use std::collections::HashMap;

pub type Point = (i64, i64);

const STEPS: [Point; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];

/// Cells, known by their place in the list given. A repeated point is only its first cell.
pub struct Graph {
    cells: Vec<usize>,
    neighbours: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(points: &[Point], diagonal: bool) -> Self {
        let mut index = HashMap::with_capacity(points.len());
        let first = |&cell: &usize| *index.entry(points[cell]).or_insert(cell) == cell;
        let cells = (0..points.len()).filter(first).collect();
        let steps = &STEPS[..if diagonal { 8 } else { 4 }];
        let around = |&(x, y): &Point| {
            steps.iter().filter_map(|(dx, dy)| index.get(&(x + dx, y + dy)).copied()).collect()
        };
        Graph { cells, neighbours: points.iter().map(around).collect() }
    }

    /// The connected parts, and the cells of each, in the order given.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let mut seen = vec![false; self.neighbours.len()];
        let mut parts = Vec::new();
        for &start in &self.cells {
            let (mut part, mut pending) = (Vec::new(), vec![start]);
            while let Some(cell) = pending.pop() {
                if !std::mem::replace(&mut seen[cell], true) {
                    part.push(cell);
                    pending.extend(&self.neighbours[cell]);
                }
            }
            part.sort_unstable();
            parts.extend(Some(part).filter(|part| !part.is_empty()));
        }
        parts
    }

    /// The cells without which their part falls apart, by the lowest depth that each subtree of a
    /// depth-first search can reach.
    pub fn cut_cells(&self) -> Vec<usize> {
        let size = self.neighbours.len();
        let (mut depth, mut low) = (vec![0; size], vec![0; size]);
        // How many pieces are left around a cell once it is gone.
        let mut pieces = vec![1; size];
        for &root in &self.cells {
            if depth[root] != 0 {
                continue;
            }
            (depth[root], low[root], pieces[root]) = (1, 1, 0);
            let mut path = vec![(root, self.neighbours[root].iter())];
            while let Some((cell, rest)) = path.last_mut() {
                let cell = *cell;
                match rest.next() {
                    Some(&next) if depth[next] == 0 => {
                        (depth[next], low[next]) = (depth[cell] + 1, depth[cell] + 1);
                        path.push((next, self.neighbours[next].iter()));
                    }
                    Some(&next) => low[cell] = low[cell].min(depth[next]),
                    None => {
                        path.pop();
                        if let Some(&(parent, _)) = path.last() {
                            low[parent] = low[parent].min(low[cell]);
                            pieces[parent] += usize::from(low[cell] >= depth[parent]);
                        }
                    }
                }
            }
        }
        self.cells.iter().copied().filter(|&cell| pieces[cell] > 1).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::value::tests::seeded(500))]

        #[test]
        fn a_cut_cell_is_one_whose_loss_adds_a_part(
            points in prop::collection::btree_set((0..5i64, 0..5i64), 0..18).prop_map(Vec::from_iter).prop_shuffle(),
            diagonal: bool,
        ) {
            let parts = |points: &[Point]| Graph::new(points, diagonal).components().len();
            let without = |cell: usize| [&points[..cell], &points[cell + 1..]].concat();
            let cut = (0..points.len()).filter(|&cell| parts(&without(cell)) > parts(&points));
            prop_assert_eq!(Graph::new(&points, diagonal).cut_cells(), cut.collect::<Vec<_>>());
        }
    }
}
