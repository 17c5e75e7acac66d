//! The canvas: its coordinate spaces, and the shapes and lines that it draws.

use anyhow::Result;
use glam::{Affine2, Vec2, Vec4, vec2, vec4};
use macroquad::window::screen_dpi_scale;
use tabletide_kit_core::{Board, Triangulator};
use tabletide_protocol::{Point, Ring};

use super::batch::{self, Vertex};
use super::font::Font;
use super::{CORNERS, Colour, Primitive, Shader, Texture, screen_size};

/// `primitive.frag` draws a glow when it gets this in place of an outline's width.
const GLOW: f32 = -1.0;
const EDGE_PX: f32 = 1.2;
/// This is longer than any screen.
const ENDLESS_PX: f32 = 16384.0;

/// One point along a line or a streak.
#[derive(Debug, Clone, Copy)]
pub struct RibbonNode {
    /// Where the line passes.
    pub centre: Vec2,
    /// How wide it is there.
    pub width: f32,
    /// Its colour there.
    pub colour: Colour,
}

/// What a game draws on. A frame begins in table space, where a unit is a millimetre.
pub struct Canvas {
    /// The table is scaled to fit the window, and centred in it.
    pub screen_from_table: Affine2,
    /// The table's size.
    pub size_mm: Vec2,
    /// The local space is the one that is being drawn in.
    pub screen_from_local: Affine2,
    /// How many pixels a unit of the local space is long.
    pub pixels_per_unit: f32,
    opacity: f32,
    shader: Shader,
    pub(super) picture_shader: Shader,
    pub(super) font: Font,
    pub(super) glyph_shader: Shader,
    /// Text is formatted in here.
    pub(super) line: String,
    nodes: Vec<RibbonNode>,
    triangulator: Triangulator,
}

impl Canvas {
    pub(crate) fn new() -> Result<Self> {
        let font = Font::new()?;
        let mut glyph_shader = Shader::new(include_str!("glyph.frag"))?;
        glyph_shader.bind_first(&font.atlas.texture);
        Ok(Self {
            screen_from_table: Affine2::IDENTITY,
            size_mm: Vec2::ONE,
            screen_from_local: Affine2::IDENTITY,
            pixels_per_unit: 1.0,
            opacity: 1.0,
            shader: Shader::new(include_str!("primitive.frag"))?,
            picture_shader: Shader::new(include_str!("picture.frag"))?,
            glyph_shader,
            font,
            line: String::new(),
            nodes: Vec::new(),
            triangulator: Triangulator::default(),
        })
    }

    /// Fits the table into the screen, which macroquad has cleared.
    pub(crate) fn begin(&mut self, size_mm: Option<Point>) {
        batch::begin_frame();
        self.size_mm = size_mm.map_or(Board::default().size, Vec2::from).max(Vec2::ONE);
        let scale = (screen_size() / self.size_mm).min_element();
        let corner = (screen_size() - self.size_mm * scale) / 2.0;
        self.screen_from_table = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, corner);
        self.set_transform(self.screen_from_table);
    }

    /// Blacks out what was drawn beyond the table's edges, where a projector would light up the players.
    pub(crate) fn mask_outside_table(&mut self) {
        let reach = self.size_mm.max_element() * 4.0;
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let centre = self.size_mm / 2.0 + side * (self.size_mm / 2.0 + reach);
            self.shader.quad(CORNERS.map(|corner| self.solid(centre + corner * reach, Colour::BLACK)));
        }
    }

    /// Draws in another space, which may be moved, turned and evenly scaled.
    pub fn within(&mut self, outer_from_inner: Affine2, draw: impl FnOnce(&mut Self)) {
        let outer = self.screen_from_local;
        self.set_transform(outer * outer_from_inner);
        draw(self);
        self.set_transform(outer);
    }

    /// Draws with the origin at `position`, and x along `x_axis`, whose length is the scale.
    pub fn at(&mut self, position: Vec2, x_axis: Vec2, draw: impl FnOnce(&mut Self)) {
        self.within(Affine2::from_cols(x_axis, x_axis.perp(), position), draw);
    }

    /// Draws upright on the whole window. `draw` gets the window's size, in units like the board's.
    pub fn on_screen(&mut self, draw: impl FnOnce(&mut Self, Vec2)) {
        let scale = (screen_size() / Board::default().size).min_element();
        let local_from_inner = self.screen_from_local.inverse() * Affine2::from_scale(Vec2::splat(scale));
        self.within(local_from_inner, |canvas| draw(canvas, screen_size() / scale));
    }

    /// Draws with all opacities multiplied by a share.
    pub fn faded(&mut self, opacity: f32, draw: impl FnOnce(&mut Self)) {
        let outer = self.opacity;
        self.opacity *= opacity.min(1.0);
        if opacity > 0.0 {
            draw(self);
        }
        self.opacity = outer;
    }

    /// Draws a primitive, with smooth edges.
    pub fn draw(&mut self, primitive: Primitive, colour: Colour) {
        self.draw_gradient(primitive, colour, colour);
    }

    /// Draws a primitive whose colour runs from its top edge to its bottom edge.
    pub fn draw_gradient(&mut self, primitive: Primitive, top: Colour, bottom: Colour) {
        let scale = self.pixels_per_unit;
        let softness_px = (primitive.softness * scale).max(EDGE_PX);
        let params = (primitive.size / 2.0 * scale).extend(primitive.corner_radius * scale).extend(softness_px);
        let reach = (primitive.size + primitive.line + softness_px / scale) / 2.0;
        self.shader.quad(CORNERS.map(|corner| {
            let at = primitive.centre + primitive.direction.rotate(corner * reach);
            let colour = if corner.y < 0.0 { top } else { bottom };
            self.vertex(at, corner * reach * scale, colour, params, primitive.line * scale)
        }));
    }

    /// Draws a disc that fades from its centre to its rim.
    pub fn glow(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.shader.quad(CORNERS.map(|corner| self.vertex(centre + corner * radius, corner, colour, Vec4::ZERO, GLOW)));
    }

    /// Draws a band that fades from its middle to its edges, with a round head at the first node.
    pub fn streak(&mut self, nodes: impl IntoIterator<Item = RibbonNode>) {
        self.ribbon(nodes, false, |canvas, node, across, side| {
            canvas.vertex(node.centre + across * node.width / 2.0, vec2(0.0, side), node.colour, Vec4::ZERO, GLOW)
        });
        let [head, next, ..] = self.nodes[..] else { return };
        let ahead = (head.centre - next.centre).normalize_or_zero() * head.width / 2.0;
        let front_half = CORNERS.map(|corner| corner.with_x(corner.x.max(0.0)));
        self.shader
            .quad(front_half.map(|uv| self.vertex(head.centre + ahead.rotate(uv), uv, head.colour, Vec4::ZERO, GLOW)));
    }

    /// Draws a sharp line through the points.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, is_closed: bool, width: f32, colour: Colour) {
        let half_px = width / 2.0 * self.pixels_per_unit;
        let nodes = points.into_iter().map(|centre| RibbonNode { centre, width, colour });
        self.ribbon(nodes, is_closed, |canvas, node, across, side| {
            let reach_px = half_px + EDGE_PX / 2.0;
            let params = vec4(ENDLESS_PX, half_px, 0.0, EDGE_PX);
            canvas.vertex(
                node.centre + across * reach_px / canvas.pixels_per_unit,
                vec2(0.0, side * reach_px),
                colour,
                params,
                0.0,
            )
        });
    }

    /// Draws part of a circle, clockwise from the angle `from`.
    pub fn arc(&mut self, centre: Vec2, radius: f32, [from, sweep]: [f32; 2], width: f32, colour: Colour) {
        let pieces = (sweep.abs() * 8.0).ceil().max(1.0);
        let point = |index: u32| centre + Vec2::from_angle(from + sweep * index as f32 / pieces) * radius;
        self.line((0..=pieces as u32).map(point), false, width, colour);
    }

    /// Fills a polygon. Its edges are not smoothed, so draw a line over them.
    pub fn fill(&mut self, outline: &[Point], holes: &[Ring], colour: Colour) {
        let mut triangulator = std::mem::take(&mut self.triangulator);
        let (points, triangles) = triangulator.cut(outline, holes);
        for &[a, b, c] in triangles {
            self.shader.quad([a, b, c, c].map(|index| self.solid(points[index as usize].into(), colour)));
        }
        self.triangulator = triangulator;
    }

    /// Fills a rectangle without smoothing its edges, so that it leaves no seam with its neighbours.
    pub fn block(&mut self, corner: Vec2, size: Vec2, colour: Colour) {
        self.shader.quad(CORNERS.map(|each| self.solid(corner + size * (each + 1.0) / 2.0, colour)));
    }

    /// Draws a picture, multiplied by a tint. [`Colour::WHITE`] leaves it as it is.
    pub fn picture(&mut self, texture: &Texture, centre: Vec2, size: Vec2, tint: Colour) {
        let vertices = self.picture_quad(centre, size, tint);
        self.picture_shader.bind_texture(texture);
        self.picture_shader.quad(vertices);
    }

    /// Draws a texture centred on the origin, with a shader that reads it at `uv`.
    pub fn image(&self, shader: &mut Shader, texture: &Texture, size: Vec2) {
        shader.bind_texture(texture);
        shader.quad(self.picture_quad(Vec2::ZERO, size, Colour::WHITE));
    }

    /// Draws a rectangle with a game's own shader, which gets the offset from the centre in `uv`, and the pixels per
    /// unit in `extra`.
    pub fn shader_rect(&self, shader: &mut Shader, centre: Vec2, size: Vec2, colour: Colour, params: Vec4) {
        let uvs = CORNERS.map(|corner| corner * size / 2.0);
        shader.quad(uvs.map(|uv| self.vertex(centre + uv, uv, colour, params, self.pixels_per_unit)));
    }

    /// Draws any four corners with a game's own shader, which gets the position in `uv`.
    pub fn shader_quad(&self, shader: &mut Shader, corners: [Vec2; 4], colour: Colour, params: Vec4) {
        shader.quad(corners.map(|corner| self.vertex(corner, corner, colour, params, self.pixels_per_unit)));
    }

    pub(super) fn set_transform(&mut self, screen_from_local: Affine2) {
        self.screen_from_local = screen_from_local;
        self.pixels_per_unit = (screen_from_local.x_axis.length() * screen_dpi_scale()).max(1e-6);
    }

    /// Joins the nodes with quads. `edge` makes the vertex on one side of a node, from the unit vector toward that side
    /// and its sign.
    fn ribbon(
        &mut self,
        nodes: impl IntoIterator<Item = RibbonNode>,
        is_closed: bool,
        edge: impl Fn(&Self, RibbonNode, Vec2, f32) -> Vertex,
    ) {
        self.nodes.clear();
        self.nodes.extend(nodes);
        let Some(last) = self.nodes.len().checked_sub(1) else { return };
        let mut earlier = None;
        for index in (0..=last).chain(is_closed.then_some(0)) {
            let before = if index > 0 { index - 1 } else { last * usize::from(is_closed) };
            let after = if index < last { index + 1 } else { last * usize::from(!is_closed) };
            let [before, node, after] = [before, index, after].map(|index| self.nodes[index]);
            let along =
                (node.centre - before.centre).normalize_or_zero() + (after.centre - node.centre).normalize_or_zero();
            let [d, c] = [-1.0, 1.0].map(|side| edge(self, node, along.normalize_or_zero().perp() * side, side));
            if let Some([a, b]) = earlier.replace([d, c]) {
                self.shader.quad([a, b, c, d]);
            }
        }
    }

    fn picture_quad(&self, centre: Vec2, size: Vec2, tint: Colour) -> [Vertex; 4] {
        CORNERS.map(|corner| self.vertex(centre + corner * size / 2.0, (corner + 1.0) / 2.0, tint, Vec4::ZERO, 0.0))
    }

    fn solid(&self, at: Vec2, colour: Colour) -> Vertex {
        self.vertex(at, Vec2::ZERO, colour, vec4(ENDLESS_PX, ENDLESS_PX, 0.0, 1.0), 0.0)
    }

    pub(super) fn vertex(&self, at: Vec2, uv: Vec2, colour: Colour, params: Vec4, extra: f32) -> Vertex {
        Vertex {
            position: self.screen_from_local.transform_point2(at).extend(extra).into(),
            uv: uv.into(),
            colour: colour.faded(self.opacity).bytes(),
            params: params.into(),
        }
    }
}
