//! Learns what shadows look like in this scene, from the fact that the ground's texture shows through them.
//!
//! Pixels that have darkened are sorted into tints, by their ratio of brightness and their change of hue.
//! Where the background has texture, a pixel votes with the share of it that is left in the frame: 1 in a
//! shadow and, on average, 0 on an object. So a tint's mean vote is the share of its pixels that are shadow.

use crate::evidence::Cues;
use crate::picture::Picture;

const DEPTHS: usize = 16;
const HUES: usize = 5;
/// The width of a tint, in opponent colour over brightness.
const HUE_STEP: f32 = 0.12;
/// Pixels whose darkening adds less than this to their distance are left alone.
const LEAST_DARKENING: f32 = 0.5;
/// The least slope of the background, in grey levels over two pixels, at which a pixel votes.
const LEAST_SLOPE: f32 = 8.0;
/// Each tint starts with this many votes for an object, and remembers `MOST_VOTERS`.
const FIRST_VOTERS: f32 = 50.0;
const MOST_VOTERS: f32 = 5000.0;
/// Darkening counts in full up to this mean vote, and not at all from `RAMP` beyond it.
const SHADOW_SHARE: f32 = 0.55;
const RAMP: f32 = 0.15;
/// The other cues keep at least this share of their weight.
const LEAST_KEPT: f32 = 0.5;

#[derive(Clone, Copy, Default)]
struct Tint {
    votes: f32,
    voters: f32,
    kept: f32,
}

pub struct Shadows(Vec<Tint>);

impl Default for Shadows {
    fn default() -> Self {
        Self(vec![Tint::default(); DEPTHS * HUES * HUES])
    }
}

impl Shadows {
    /// Lowers the distance of the pixels whose tint is that of a shadow, and takes their votes.
    pub fn discount(&mut self, cues: &mut Cues, frame: &Picture, background: &Picture) {
        self.0.iter_mut().for_each(Tint::count);
        let (grid, seen, known) = (cues.distance.grid, frame.rgb(), background.rgb());
        for y in 0..grid.height {
            for (x, &darkening) in
                cues.darkening.row(y).iter().enumerate().filter(|(_, d)| **d > LEAST_DARKENING)
            {
                let at = grid.index(y, x);
                let Some((index, ratio)) = tint_of(seen.map(|p| p[at]), known.map(|p| p[at])) else {
                    continue;
                };
                let (tint, distance) = (&mut self.0[index], &mut cues.distance[at]);
                *distance = darkening * tint.kept + (*distance - darkening) * tint.kept.max(LEAST_KEPT);
                let slopes = |p: &[f32]| [p[at + 1] - p[at - 1], p[at + grid.stride] - p[at - grid.stride]];
                let (now, usual) = (slopes(seen[1]), slopes(known[1]));
                let shared = now[0] * usual[0] + now[1] * usual[1];
                let texture = usual[0] * usual[0] + usual[1] * usual[1];
                if texture > LEAST_SLOPE * LEAST_SLOPE {
                    tint.votes += (shared / (ratio * texture)).clamp(-2.0, 2.0);
                    tint.voters += 1.0;
                }
            }
        }
    }
}

impl Tint {
    fn count(&mut self) {
        let fading = (MOST_VOTERS / self.voters).min(1.0);
        (self.votes, self.voters) = (self.votes * fading, self.voters * fading);
        let share = self.votes / (self.voters + FIRST_VOTERS);
        self.kept = (1.0 - (share - SHADOW_SHARE) / RAMP).clamp(0.0, 1.0).powi(3);
    }
}

/// The tint's index and the ratio of brightness, unless the hue has changed too much for a shadow.
#[inline(always)]
fn tint_of(seen: [f32; 3], known: [f32; 3]) -> Option<(usize, f32)> {
    let [now, usual] = [seen, known].map(|[red, green, blue]| {
        let level = (red + green + blue) / 3.0;
        [level + 1.0, (red - green) / (level + 16.0), (blue - 0.5 * (red + green)) / (level + 16.0)]
    });
    let ratio = now[0] / usual[0];
    let hues = [1, 2].map(|k| (now[k] - usual[k]) / HUE_STEP + HUES as f32 / 2.0);
    let depth = ((ratio.sqrt() * DEPTHS as f32) as usize).min(DEPTHS - 1);
    let is_near = hues.iter().all(|hue| (0.0..HUES as f32).contains(hue));
    is_near.then(|| ((depth * HUES + hues[0] as usize) * HUES + hues[1] as usize, ratio))
}
