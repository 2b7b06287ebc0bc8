//! People and vehicles that cross the scene. Positions are in frame heights, and times in frames.

use super::texture::{Texture, draw, draw_colour};
use rpca_linalg::Random;

#[derive(Clone, Debug)]
pub(super) struct Object {
    walks: bool,
    height: f32,
    /// Where it is at time `passes`.
    x: f32,
    ground: f32,
    passes: f32,
    speed: f32,
    /// How long it then stands there.
    waits: f32,
    colours: [[f32; 3]; 2],
}

/// An object at one moment.
pub(super) struct Pose<'a> {
    object: &'a Object,
    x: f32,
    stride: f32,
}

impl Object {
    /// It will pass a point well inside a scene of this width.
    pub fn new(width: f32, waits: f32, random: &mut Random) -> Self {
        let walks = random.chance(0.5);
        let (height, speed) = if walks { (0.3, 0.011) } else { (0.16, 0.022) };
        let ground = draw(random, 0.5, 0.95);
        Self {
            walks,
            // Nearer objects are larger.
            height: height * (0.35 + ground) * draw(random, 0.8, 1.1),
            x: draw(random, 0.2, 0.8) * width,
            ground,
            passes: 0.0,
            speed: speed * draw(random, 0.7, 1.4) * random.sign() as f32,
            waits,
            colours: [draw_colour(random, 0.1, 0.9, 0.2), draw_colour(random, 0.05, 0.4, 0.08)],
        }
    }

    pub fn passing_at(self, passes: f32) -> Self {
        Self { passes, ..self }
    }

    /// How long it takes from out of sight to its point.
    pub fn approach(&self, width: f32) -> f32 {
        let distance = if self.speed > 0.0 { self.x } else { width - self.x };
        (distance + self.height) / self.speed.abs()
    }

    /// How near the camera it is.
    pub fn nearness(&self) -> f32 {
        self.ground
    }

    /// None while it is well out of a scene of this width.
    pub fn pose(&self, time: f32, width: f32) -> Option<Pose<'_>> {
        let since = time - self.passes;
        let travelled = self.speed * (since - since.clamp(0.0, self.waits));
        let pose =
            || Pose { object: self, x: self.x + travelled, stride: (9.0 * travelled / self.height).sin() };
        (-0.6..width + 0.6).contains(&(self.x + travelled)).then(pose)
    }
}

impl Pose<'_> {
    /// False only if neither it nor its shadow, if it has one, touches this line.
    pub fn may_reach(&self, y: f32, has_shadow: bool) -> bool {
        let up = (self.object.ground - y) / self.object.height;
        (if has_shadow { -0.6 } else { 0.0 }..1.0).contains(&up)
    }

    /// The object's colour at this point, if it covers it.
    pub fn colour(&self, x: f32, y: f32, cloth: &Texture) -> Option<[f32; 3]> {
        let Object { height, ground, colours, .. } = *self.object;
        let (across, up) = ((x - self.x) / height, (ground - y) / height);
        let part = self.part(across, up)?;
        let shade = 0.09 * cloth.at(6.0 * across + 40.0 * ground, 6.0 * up);
        Some(colours[part].map(|level| level + shade))
    }

    /// Whether the shadow of a low sun behind it falls on this point.
    pub fn shades(&self, x: f32, y: f32) -> bool {
        let up = (y - self.object.ground) / (0.55 * self.object.height);
        self.part((x - self.x) / self.object.height - 0.7 * up, up).is_some()
    }

    /// Which of its two colours it has at a point given in its own heights, from between its feet.
    fn part(&self, across: f32, up: f32) -> Option<usize> {
        if !(0.0..1.0).contains(&up) || across.abs() > 1.1 {
            return None;
        }
        let oval = |x: f32, y: f32, wide: f32, tall: f32| {
            ((across.abs() - x) / wide).powi(2) + ((up - y) / tall).powi(2) < 1.0
        };
        let (main, trim) = if self.object.walks {
            let leg = up < 0.5 && (across.abs() - 0.04 - 0.3 * self.stride.abs() * (0.5 - up)).abs() < 0.07;
            (oval(0.0, 0.6, 0.18, 0.25), leg || oval(0.0, 0.9, 0.09, 0.1))
        } else {
            let cabin = up >= 0.6 && across.abs() < 1.15 - 0.7 * up;
            ((0.15..0.6).contains(&up) || cabin && up > 0.9, cabin || oval(0.65, 0.18, 0.18, 0.18))
        };
        main.then_some(0).or(trim.then_some(1))
    }
}
