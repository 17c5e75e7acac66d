//! The wire grid under the field. Its points stay on the GPU, which bends them.

use anyhow::Result;
use glam::{Affine2, Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Mesh, MeshShader, TRIANGLES};
use tabletide_rules::orbit::{Orbit, PILOTS};

use super::liveries::livery;
use super::options::Quality;
use super::sky::SUN_COLOURS;

/// `grid.vert` has the same numbers of wells and ripples.
const WELLS: usize = 2 + PILOTS;
const RIPPLES: usize = 12;
const CELLS: f32 = 880.0;
const BRIGHT_EVERY: u32 = 4;
const RIPPLE_SPEED: f32 = 270.0;
const RIPPLE_FADES_S: f32 = 0.45;

#[derive(Clone, Copy)]
struct Ripple {
    centre: Vec2,
    radius: f32,
    height: f32,
    colour: Colour,
}

pub(super) struct Grid {
    shader: MeshShader,
    /// The mesh, and the size of field and the quality that it was made for.
    mesh: Option<(Mesh, (Vec2, Quality))>,
    ripples: [Ripple; RIPPLES],
}

impl Grid {
    pub fn new() -> Result<Self> {
        let sources = [include_str!("grid.vert"), include_str!("grid.frag")];
        let uniforms = [
            ("field", 1),
            ("wells", WELLS),
            ("well_colours", WELLS),
            ("ripples", RIPPLES),
            ("ripple_colours", RIPPLES),
        ];
        Ok(Self {
            shader: MeshShader::new(sources, &[("place", 2), ("wire", 4)], &uniforms)?,
            mesh: None,
            ripples: [Ripple { centre: Vec2::ZERO, radius: 0.0, height: 0.0, colour: Colour::BLACK }; RIPPLES],
        })
    }

    /// Starts a ripple in place of the lowest one, if the new one is higher.
    pub fn ripple(&mut self, centre: Vec2, height: f32, colour: Colour) {
        let lower = self.ripples.iter_mut().filter(|ripple| ripple.height < height);
        if let Some(lowest) = lower.min_by(|a, b| a.height.total_cmp(&b.height)) {
            *lowest = Ripple { centre, radius: 0.0, height, colour };
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        for ripple in self.ripples.iter_mut().filter(|ripple| ripple.height > 0.0) {
            ripple.radius += RIPPLE_SPEED * seconds;
            ripple.height = (ripple.height * (-seconds / RIPPLE_FADES_S).exp() - seconds).max(0.0);
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, game: &Orbit, quality: Quality) {
        let centre = game.field.centre;
        let size = game.field.size;
        self.mesh.take_if(|(_, made_for)| *made_for != (size, quality));
        let (mesh, _) = self.mesh.get_or_insert_with(|| (wires(size, quality), (size, quality)));
        let spot = |at: Vec2, z: f32, w: f32| (at - centre).extend(z).extend(w).to_array();
        let field = [[size.x / 2.0, size.y / 2.0, 0.5 + 0.9 / canvas.pixels_per_unit, 0.0]];
        let mut wells = [[0.0, 0.0, 1.0, 0.0]; WELLS];
        let mut well_colours = [[0.0; 4]; WELLS];
        let ripples = self.ripples.map(|ripple| spot(ripple.centre, ripple.radius, ripple.height));
        let ripple_colours = self.ripples.map(|ripple| ripple.colour.additive(ripple.height / 16.0).0.to_array());
        let depth = 0.78 * game.tuning.gravity.min(1.1);
        let suns = game.suns.iter().zip(SUN_COLOURS).map(|(sun, colour)| {
            (spot(sun.body.position, 1.0 + 150.0 * sun.mass.sqrt(), depth * sun.mass), colour.additive(0.25 * sun.mass))
        });
        let ships = game
            .ships()
            .map(|(pilot, ship)| (spot(ship.body.position, 42.0, 0.22), livery(pilot).colour.additive(0.6)));
        for (index, (well, colour)) in suns.chain(ships).enumerate() {
            wells[index] = well;
            well_colours[index] = colour.0.to_array();
        }
        canvas.within(Affine2::from_translation(centre), |canvas| {
            canvas.draw_mesh(&mut self.shader, mesh, &[&field, &wells, &well_colours, &ripples, &ripple_colours]);
        });
    }
}

fn wires(size: Vec2, quality: Quality) -> Mesh {
    // The number of cells is even, so that two wires cross under the sun.
    let cells = ((size * (CELLS / size.element_product()).sqrt() / 2.0).ceil() * 2.0).as_uvec2();
    let mut points = Vec::<[f32; 6]>::new();
    let mut indices = Vec::<u32>::new();
    for (along, across, [length, count]) in
        [(Vec2::X, Vec2::Y, [cells.x, cells.y]), (Vec2::Y, Vec2::X, [cells.y, cells.x])]
    {
        let segments = length * quality.segments();
        for (wire, segment) in (1..count).flat_map(|wire| (0..=segments).map(move |segment| (wire, segment))) {
            let share = vec2(segment as f32 / segments as f32, wire as f32 / count as f32) - 0.5;
            let place = (along * share.x + across * share.y) * size;
            let brightness = if wire.abs_diff(count / 2).is_multiple_of(BRIGHT_EVERY) { 1.5 } else { 0.8 };
            let first = points.len() as u32;
            points.extend([-1.0, 1.0].map(|side| [place.x, place.y, across.x, across.y, side, brightness]));
            if segment < segments {
                indices.extend(TRIANGLES.map(|corner| first + [0, 2, 3, 1][usize::from(corner)]));
            }
        }
    }
    Mesh::new(&points, &indices)
}
