//! The exact minimum cut of a grid in which each pixel has four neighbours.
//!
//! This is push–relabel in waves. A search back from the pixels that can still absorb flow gives exact
//! distances, and all excess is then pushed down them, the farthest first. A wave visits only pixels
//! that have nothing left to absorb, so its cost follows the foreground and not the frame.

/// Distances that no search sets.
const UNREACHED: u32 = u32::MAX;
const CUT_OFF: u32 = u32::MAX - 1;
/// Most pixels gain nothing, and are passed over so many at a time.
const BLOCK: usize = 32;

/// Buffers for frames of one size, with a border of one pixel that no flow enters.
pub struct GridCut {
    width: usize,
    /// Negative where a pixel can absorb flow.
    excess: Vec<f32>,
    /// What the edges to the left, right, top and bottom can still carry. Opposites differ in bit 0.
    capacity: Vec<[f32; 4]>,
    /// 0 exactly where a pixel can absorb flow.
    distance: Vec<u32>,
    open: Vec<usize>,
    reached: Vec<usize>,
}

impl GridCut {
    pub fn new(height: usize, width: usize) -> Self {
        let nodes = (height + 2) * (width + 2);
        Self {
            width,
            excess: vec![0.0; nodes],
            capacity: vec![[0.0; 4]; nodes],
            distance: vec![CUT_OFF; nodes],
            open: Vec::new(),
            reached: Vec::new(),
        }
    }

    /// `mask ←` the largest set that maximises the sum of its `gains`, less `edge_cost` for each pair of
    /// neighbours that it parts.
    pub fn solve(&mut self, gains: &[f32], edge_cost: f32, mask: &mut [bool]) {
        let (width, stride) = (self.width, self.width + 2);
        self.open.clear();
        for (y, row) in gains.chunks_exact(width).enumerate() {
            let start = (y + 1) * stride + 1;
            self.excess[start..][..width].copy_from_slice(row);
            self.capacity[start..][..width].fill([edge_cost; 4]);
            self.distance[start..][..width].fill(0);
            for (start, gains) in (start..).step_by(BLOCK).zip(row.chunks(BLOCK)) {
                if gains.iter().fold(false, |any, &gain| any | (gain >= 0.0)) {
                    self.open
                        .extend((start..).zip(gains).filter(|(_, gain)| **gain >= 0.0).map(|(node, _)| node));
                }
            }
        }
        while self.search() {
            self.push();
        }
        for (y, row) in mask.chunks_exact_mut(width).enumerate() {
            let distances = &self.distance[(y + 1) * stride + 1..];
            row.iter_mut().zip(distances).for_each(|(inside, &distance)| *inside = distance == CUT_OFF);
        }
    }

    fn neighbours(&self, node: usize) -> [usize; 4] {
        [node - 1, node + 1, node - self.width - 2, node + self.width + 2]
    }

    /// Orders the open pixels by distance and cuts off the rest. Says whether any has excess to push.
    fn search(&mut self) -> bool {
        self.open.iter().for_each(|&node| self.distance[node] = UNREACHED);
        self.reached.clear();
        for &node in &self.open {
            let mut edges = self.neighbours(node).into_iter().zip(self.capacity[node]);
            if edges.any(|(next, room)| room > 0.0 && self.distance[next] == 0) {
                self.distance[node] = 1;
                self.reached.push(node);
            }
        }
        let mut visited = 0;
        while let Some(&node) = self.reached.get(visited) {
            for (side, next) in self.neighbours(node).into_iter().enumerate() {
                if self.distance[next] == UNREACHED && self.capacity[next][side ^ 1] > 0.0 {
                    self.distance[next] = self.distance[node] + 1;
                    self.reached.push(next);
                }
            }
            visited += 1;
        }
        self.open.iter().for_each(|&node| self.distance[node] = self.distance[node].min(CUT_OFF));
        self.open.clone_from(&self.reached);
        self.reached.iter().any(|&node| self.excess[node] > 0.0)
    }

    fn push(&mut self) {
        for &node in self.reached.iter().rev() {
            for (side, next) in self.neighbours(node).into_iter().enumerate() {
                let amount = self.excess[node].min(self.capacity[node][side]);
                if amount > 0.0 && self.distance[next] < self.distance[node] {
                    if self.excess[next] < 0.0 && self.excess[next] + amount >= 0.0 {
                        self.open.push(next);
                    }
                    self.excess[node] -= amount;
                    self.excess[next] += amount;
                    self.capacity[node][side] -= amount;
                    self.capacity[next][side ^ 1] += amount;
                }
            }
        }
    }
}
