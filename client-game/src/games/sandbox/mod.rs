//! The sandbox: a coloured map of the sand, with marbles on it.

mod marbles;
mod terrain;

use anyhow::Result;
use macroquad::prelude::*;
use tabletide_protocol::Point;
use tabletide_rules::sandbox::{Event, Sandbox};

use super::{View, hands};
use crate::canvas::{Canvas, Patch};
use crate::session::Session;
use marbles::Marbles;
use terrain::Terrain;

const RIPPLE_S: f32 = 0.45;
const RIPPLE_MM: [f32; 2] = [8.0, 34.0];
const MOST_RIPPLES: usize = 64;

pub(super) struct SandboxView {
    terrain: Terrain,
    marbles: Marbles,
    /// Where a marble landed or bounced, and how long ago.
    ripples: Vec<(Point, f32)>,
}

impl View for SandboxView {
    type Game = Sandbox;

    fn new() -> Result<Self> {
        Ok(Self { terrain: Terrain::new()?, marbles: Marbles::new()?, ripples: Vec::new() })
    }

    fn draw(&mut self, canvas: &mut Canvas, session: &Session<Sandbox>) {
        self.terrain.draw(canvas, session.table().heights(), session.sand_changes);
        hands::draw(canvas, session.table());
        self.draw_ripples(canvas, &session.events);
        self.marbles.draw(canvas, &session.game, session.between_steps());
    }
}

impl SandboxView {
    fn draw_ripples(&mut self, canvas: &mut Canvas, events: &[Event]) {
        let new =
            events.iter().map(|&(Event::Dropped { position, .. } | Event::Bounced { position, .. })| (position, 0.0));
        self.ripples.extend(new.take(MOST_RIPPLES - self.ripples.len()));
        self.ripples.retain_mut(|(position, age_s)| {
            let (left, mm) = (1.0 - *age_s / RIPPLE_S, canvas.frame.pixels_per_mm);
            let ring = Patch::disc(
                canvas.frame.screen_from_table(*position),
                RIPPLE_MM[1].lerp(RIPPLE_MM[0], left * left) * mm,
            );
            canvas.patch(Patch { line: (0.5 + 2.0 * left) * mm, ..ring }, WHITE.with_alpha(0.7 * left));
            *age_s += get_frame_time();
            *age_s < RIPPLE_S
        });
    }
}
