//! Glass marbles that turn as they roll, and the trails behind them.

use std::collections::{BTreeMap, VecDeque};

use anyhow::Result;
use macroquad::prelude::*;
use tabletide_rules::sandbox::{Marble, Sandbox};

use crate::canvas::{Brush, Canvas, Patch, QUAD_CORNERS, material};

const COLOURS: [u32; 7] = [0xff3b5c, 0xff9f1c, 0xffe14d, 0xb455ff, 0xff6ad5, 0x22e0ff, 0x4361ff];
const SHADOW: Color = Color::new(0.0, 0.02, 0.08, 0.5);
/// A new marble is seen to fall for this long.
const FALL_S: f32 = 0.22;
const TRAIL_S: f64 = 0.28;

/// What is drawn of a marble, beyond what the rules know.
struct Look {
    turn: Quat,
    /// Where it was in table space, and when, newest first.
    trail: VecDeque<(Vec2, f64)>,
}

pub(super) struct Marbles {
    brush: Brush,
    looks: BTreeMap<u64, Look>,
    ribbon: Vec<(Vec2, f32, Color)>,
}

fn colour(marble: &Marble) -> Color {
    Color::from_hex(COLOURS[(marble.id % COLOURS.len() as u64) as usize])
}

impl Marbles {
    pub fn new() -> Result<Self> {
        let brush = Brush::new(material(include_str!("marble.frag"), &[])?);
        Ok(Self { brush, looks: BTreeMap::new(), ribbon: Vec::new() })
    }

    pub fn draw(&mut self, canvas: &mut Canvas, game: &Sandbox, between_steps: f32) {
        let (now, mm) = (get_time(), canvas.frame.pixels_per_mm);
        let place = |marble: &Marble| Vec2::from(marble.earlier).lerp(marble.position.into(), between_steps);
        let altitude = |marble: &Marble| 1.0 - (marble.age_s / FALL_S).min(1.0).powi(2);
        for marble in game.marbles() {
            let new = || Look { turn: Quat::from_scaled_axis(Vec3::splat(marble.id as f32)), trail: VecDeque::new() };
            let look = self.looks.entry(marble.id).or_insert_with(new);
            look.roll_to(place(marble), marble.radius_mm, now);

            let radius = marble.radius_mm * marble.presence * mm;
            self.ribbon.clear();
            self.ribbon.extend(look.trail.iter().map(|&(point, at)| {
                let left = (1.0 - (now - at) / TRAIL_S) as f32;
                (
                    canvas.frame.screen_from_table(point.into()),
                    0.7 * radius * left,
                    colour(marble).with_alpha(0.55 * left),
                )
            }));
            if look.trail.back().is_some_and(|&(tail, _)| tail.distance(place(marble)) > marble.radius_mm) {
                canvas.ribbon(&self.ribbon, false, 3.0 * mm);
            }
            let shadow = Patch::disc(self.ribbon[0].0 + radius * (0.36 + 2.0 * altitude(marble)), radius);
            canvas.patch(Patch { softness: 1.0 + radius * (0.7 + altitude(marble)), ..shadow }, SHADOW);
        }
        self.looks.retain(|_, look| look.trail[0].1 == now);

        for marble in game.marbles() {
            let centre = canvas.frame.screen_from_table(place(marble).into());
            let radius = (marble.radius_mm * marble.presence * mm * (1.0 + 0.8 * altitude(marble))).max(0.5);
            let normal = Vec4::from(self.looks[&marble.id].turn.inverse());
            self.brush.quad(QUAD_CORNERS.map(|corner| corner * (radius + 1.0)).map(|uv| Vertex {
                position: (centre + uv).extend(radius),
                uv,
                color: colour(marble).into(),
                normal,
            }));
        }
    }
}

impl Look {
    fn roll_to(&mut self, place: Vec2, radius_mm: f32, now: f64) {
        let step = self.trail.front().map_or(Vec2::ZERO, |&(last, _)| place - last);
        self.turn = (Quat::from_scaled_axis(step.perp().extend(0.0) / radius_mm) * self.turn).normalize();
        self.trail.push_front((place, now));
        self.trail.retain(|&(_, at)| now - at < TRAIL_S);
    }
}
