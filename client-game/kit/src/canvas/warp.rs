//! Warps a finished frame for the projector: the frame is copied, and drawn again on a mesh of the sand.

use anyhow::{Context, Result};
use glam::{Mat3, Mat4, Vec2, Vec3, vec2};
use macroquad::prelude::{self as mq, Comparison, MaterialParams, PipelineParams, UniformDesc, UniformType};
use tabletide_protocol::State;

use super::{Canvas, TRIANGLES, batch, screen_size};

/// Sand bends by less than a millimetre over a cell of this size.
const CELL_MM: f32 = 14.0;
const MAX_CELLS: f32 = 120.0;

pub(crate) struct Warp {
    material: mq::Material,
    picture: mq::Texture2D,
    /// The mesh is drawn one row of cells at a time, because macroquad's draw calls are small.
    strip: mq::Mesh,
}

fn clip_from_table(table: &State) -> Option<Mat4> {
    Some(Mat4::from_cols_array_2d(&table.table()?.clip_from_table?).transpose())
}

impl Canvas {
    /// The point on the table that is under the mouse.
    pub fn mouse_position(&self, table: &State) -> Vec2 {
        self.table_point(table, mq::mouse_position().into())
    }

    /// The pixel of the window that lights a point on the sand.
    pub(crate) fn pixel_of(&self, table: &State, point: Vec2) -> Vec2 {
        let Some(matrix) = clip_from_table(table) else { return self.screen_from_table.transform_point2(point) };
        let clip = matrix.project_point3(point.extend(table.heights().map_or(0.0, |map| map.height_at(point.into()))));
        vec2(1.0 + clip.x, 1.0 - clip.y) / 2.0 * screen_size()
    }

    /// The point on the table that a pixel of the window lights.
    pub(crate) fn table_point(&self, table: &State, pixel: Vec2) -> Vec2 {
        let Some(matrix) = clip_from_table(table) else {
            return self.screen_from_table.inverse().transform_point2(pixel);
        };
        let clip = (pixel / screen_size() * 2.0 - 1.0) * vec2(1.0, -1.0);
        let at_height = |height_mm: f32| {
            let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis * height_mm + matrix.w_axis];
            let [x, y, rest] = columns.map(|column| Vec3::new(column.x, column.y, column.w));
            let point = Mat3::from_cols(x, y, rest).inverse() * clip.extend(1.0);
            point.truncate() / point.z
        };
        let sand_mm = |point: Vec2| table.heights().map_or(0.0, |map| map.height_at(point.into()));
        (0..4).fold(at_height(0.0), |point, _| at_height(sand_mm(point)))
    }
}

impl Warp {
    pub fn new() -> Result<Self> {
        let source = mq::ShaderSource::Glsl { vertex: include_str!("warp.vert"), fragment: include_str!("copy.frag") };
        // From one side, a hill hides what is behind it.
        let pipeline_params =
            PipelineParams { depth_test: Comparison::LessOrEqual, depth_write: true, ..Default::default() };
        let uniforms = vec![UniformDesc::new("ClipFromTable", UniformType::Mat4)];
        let material = mq::load_material(source, MaterialParams { pipeline_params, uniforms, ..Default::default() });
        let strip = mq::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        Ok(Self {
            material: material.context("the graphics driver refused a shader")?,
            picture: mq::Texture2D::empty(),
            strip,
        })
    }

    /// Warps all that has been drawn so far. Without a calibration it does nothing.
    pub fn apply(&mut self, canvas: &Canvas, table: &State) {
        let Some(matrix) = clip_from_table(table) else { return };
        let pixels = (screen_size() * mq::screen_dpi_scale()).round();
        if self.picture.size().to_array() != pixels.to_array() {
            let black = vec![0; 4 * pixels.element_product() as usize];
            self.picture = mq::Texture2D::from_rgba8(pixels.x as u16, pixels.y as u16, &black);
            self.strip.texture = Some(self.picture.clone());
        }
        batch::flush();
        self.picture.grab_screen();
        mq::clear_background(mq::BLACK);
        mq::gl_use_material(&self.material);
        self.material.set_uniform("ClipFromTable", mq::Mat4::from_cols_array(&matrix.to_cols_array()));

        let heights = table.heights().filter(|_| matrix.z_axis.truncate().truncate() != Vec2::ZERO);
        let cells = heights.map_or(Vec2::ONE, |_| (canvas.size_mm / CELL_MM).ceil().min(Vec2::splat(MAX_CELLS)));
        let vertex = |corner: Vec2| {
            let point = corner / cells * canvas.size_mm;
            let uv = canvas.screen_from_table.transform_point2(point) / screen_size();
            mq::Vertex::new(
                point.x,
                point.y,
                heights.map_or(0.0, |map| map.height_at(point.into())),
                uv.x,
                1.0 - uv.y,
                mq::WHITE,
            )
        };
        let columns = cells.x as u16;
        let strip = &mut self.strip;
        strip.indices.clear();
        strip.indices.extend(
            (0..columns).flat_map(|column| TRIANGLES.map(|corner| 2 * column + [0, 2, 3, 1][usize::from(corner)])),
        );
        for row in 0..cells.y as u16 {
            strip.vertices.clear();
            strip.vertices.extend(
                (0..=columns).flat_map(|column| [row, row + 1].map(|row| vertex(vec2(column.into(), row.into())))),
            );
            mq::draw_mesh(strip);
        }
        batch::with_gl(|context| context.flush());
    }
}
