//! Pairs like with like, across the sides of a ratio or an order.

use crate::column::{Columns, group, key};
use crate::dataset::Dataset;
use crate::split::{Layout, Split};
use std::collections::BTreeSet;
use std::rc::Rc;

pub struct Matches {
    /// The columns that tell one side's cells apart.
    pub apart: Columns,
    /// In each set, the rows of one cell from each side, where the side has it.
    pub sets: Vec<Vec<Option<Vec<usize>>>>,
}

impl Matches {
    /// The sides differ in the columns that `layout` keeps apart.
    pub fn new(data: &Dataset, sides: &[Vec<usize>], layout: Layout) -> Self {
        let split = Split::new(data, &sides.concat(), layout);
        // A contrast column that one side leaves open must still not be pooled.
        let open = layout.apart.iter().filter(|column| sides.iter().any(|rows| column.varies(rows)));
        let apart: Columns = split.all().into_iter().chain(open.cloned()).collect();

        // Each side's cells, and the columns in which a partner must agree: the problem, and what that side sweeps.
        let cells: Vec<(Vec<Vec<usize>>, Columns)> = sides
            .iter()
            .map(|rows| {
                let is_shared = |column| split.problem.iter().any(|other| Rc::ptr_eq(other, column));
                let binding = apart.iter().filter(|column| is_shared(column) || column.varies(rows));
                (group(rows, &apart), binding.cloned().collect())
            })
            .collect();
        let (mut sets, mut seen) = (Vec::<Vec<_>>::new(), BTreeSet::new());
        for anchor in cells.iter().flat_map(|(groups, _)| groups).map(|rows| rows[0]) {
            let partner = |(groups, binding): &(Vec<Vec<usize>>, Columns)| {
                let target = key(binding, anchor);
                groups.binary_search_by(|rows| key(binding, rows[0]).cmp(&target)).ok()
            };
            let partners: Vec<Option<usize>> = cells.iter().map(partner).collect();
            if seen.insert(partners.clone()) {
                let found = partners.iter().zip(&cells);
                sets.push(
                    found.map(|(index, (groups, _))| index.map(|index| groups[index].clone())).collect(),
                );
            }
        }
        // A cell that only some sides ran is no contest, unless there is no other to show.
        let is_whole = |set: &Vec<Option<Vec<usize>>>| set.iter().all(Option::is_some);
        if sets.iter().any(is_whole) {
            sets.retain(is_whole);
        }
        Self { apart, sets }
    }
}
