//! Fits and checks the projector's matrix.
//!
//! A "place" is a position in the projector's picture, in shares of its width and height from the top left.

use anyhow::{Context, Result, ensure};
use glam::{DMat3, DVec2, Mat2, Mat3, Vec2, Vec3, Vec4};
use tabletide_sensing::{DepthCorners, ImageCorners, corners_from_square};

use crate::corners::{Reorder, camera_from_table, table_from_camera};
use crate::fit::{Fit, fit_without_outliers, least_squares, miss_mm};

const MIN_SIGHTINGS: usize = 8;
/// The sightings must be this far from their best plane, as a root mean square. Points on one plane cannot tell a
/// projector above it from its mirror image below.
const MIN_SPREAD_MM: f32 = 25.0;
const MIN_EYE_HEIGHT_MM: f32 = 300.0;
/// Clip space's z is 1 this far below the plane, so that a depth test works.
const FAR_PLANE_MM: f32 = 4000.0;
const MAX_SHARE: f32 = 5.0;
const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// The matrix from `[x, y, height, 1]` in table space to clip space, row by row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Projection(pub [[f32; 4]; 4]);

/// A point in camera space, and the place in the picture that lit it.
#[derive(Debug, Clone, Copy)]
pub struct Sighting {
    pub point: Vec3,
    pub place: Vec2,
}

impl Projection {
    /// Refuses places that were given in pixels instead of shares. A place may lie somewhat outside the picture.
    pub fn check_places(places: [[f32; 2]; 4]) -> Result<()> {
        ensure!(
            places.as_flattened().iter().all(|share| share.abs() < MAX_SHARE),
            "they are not shares of the picture\n  its top left is [0, 0], and its bottom right [1, 1]"
        );
        Ok(())
    }

    /// The homography that puts the table's corners at these places. It ignores heights.
    pub fn of_corners(places: [[f32; 2]; 4], size_mm: [f32; 2]) -> Result<Self> {
        Self::check_places(places)?;
        let clip = ImageCorners::new(places)?.given().map(|place| clip_of(place.into()));
        let flat = corners_from_square(clip) * DMat3::from_scale(Vec2::from(size_mm).as_dvec2().recip());
        Self::of_rows(
            [0, 1, 2].map(|row| flat.row(row).as_vec3()).map(|row| Vec4::new(row.x, row.y, 0.0, row.z)),
            size_mm,
        )
        .checked(size_mm)
    }

    /// Fits the matrix to the sightings. Also returns the corners, which are mirrored if the camera turns out to see
    /// the table mirrored.
    pub fn fit(sightings: &[Sighting], corners: &DepthCorners, size_mm: [f32; 2]) -> Result<(Fit<Self>, DepthCorners)> {
        ensure!(
            sightings.len() >= MIN_SIGHTINGS,
            "only {} targets were met, and it takes {MIN_SIGHTINGS}\n  \
             drag the projector's corners first, so that all fall on the sand",
            sightings.len()
        );
        let fit_to = |corners: &DepthCorners| {
            let pairs: Vec<_> =
                sightings.iter().map(|each| (table_from_camera(corners, size_mm, each.point), each.place)).collect();
            ensure!(
                spread_mm(&pairs).context("a point is not finite")? >= MIN_SPREAD_MM,
                "the disc was always at about one height\n  start again, and hold it high and low in turn"
            );
            fit_without_outliers(&pairs, |pairs| Self::solve(pairs, size_mm), Self::miss_mm)
        };
        let mut fit = fit_to(corners)?;
        let mut corners = *corners;
        if fit.model.is_mirrored(size_mm) {
            corners = DepthCorners::new(Reorder::Mirror.apply(corners.given_mm()))?;
            fit = fit_to(&corners)?;
        }
        fit.model.checked(size_mm)?;
        Ok((fit, corners))
    }

    /// The matrix of the same projector after the table's corners have moved. Each pair is the corners and the size.
    pub fn with_moved_corners(&self, old: (&DepthCorners, [f32; 2]), new: (&DepthCorners, [f32; 2])) -> Result<Self> {
        let place = |point| self.place_of(table_from_camera(old.0, old.1, camera_from_table(new.0, new.1, point)));
        let pairs: Vec<_> = lattice(new.1).map(|point| (point, place(point))).collect();
        Self::solve(&pairs, new.1).context("the projector does not suit those corners")?.checked(new.1)
    }

    /// The matrix of the same projector after the table has been given another size, with the same corners.
    pub fn resized(&self, old_mm: [f32; 2], new_mm: [f32; 2]) -> Self {
        let scale = Vec2::from(old_mm) / Vec2::from(new_mm);
        Self(self.0.map(|[x, y, height, one]| [x * scale.x, y * scale.y, height, one]))
    }

    /// Fails if no real projector over this table could have this matrix.
    pub fn checked(self, size_mm: [f32; 2]) -> Result<Self> {
        let advice = "calibrate the projector again";
        ensure!(
            self.0.as_flattened().iter().all(|part| part.is_finite()),
            "it holds a number that is not finite\n  {advice}"
        );
        let corners = SQUARE.map(|share| (share * Vec2::from(size_mm)).extend(0.0));
        let is_ahead = corners.iter().all(|corner| Vec4::from(self.0[3]).dot(corner.extend(1.0)) > 0.0);
        let places = corners.map(|corner| self.place_of(corner));
        ensure!(
            is_ahead && ImageCorners::new(places.map(Into::into)).is_ok(),
            "the table is not in front of the projector\n  {advice}"
        );
        let low = places.into_iter().reduce(Vec2::min).unwrap_or_default();
        let high = places.into_iter().reduce(Vec2::max).unwrap_or_default();
        ensure!(
            (high.min(Vec2::ONE) - low.max(Vec2::ZERO)).min_element() > 0.05,
            "the picture misses the table\n  {advice}"
        );
        ensure!(
            !self.is_mirrored(size_mm),
            "the picture would be mirrored\n  \
             set the projector itself so that a desktop reads properly on the table, and {advice}"
        );
        ensure!(
            self.eye().is_none_or(|eye| eye.z > MIN_EYE_HEIGHT_MM),
            "the projector would be under the table, which is a mirror solution\n  {advice}, with the disc both high and low"
        );
        Ok(self)
    }

    /// The place in the picture that lights a point in table space.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        let [x, y, _, w] = self.0.map(|row| Vec4::from(row).dot(point.extend(1.0)));
        Vec2::new(x / w + 1.0, 1.0 - y / w) / 2.0
    }

    /// How far a point in table space is from the light of the place that was seen on it.
    pub(crate) fn miss_mm(&self, &(point, place): &(Vec3, Vec2)) -> f32 {
        miss_mm(|at| self.place_of(at.extend(point.z)), point.truncate(), place)
    }

    pub fn places_of_corners(&self, size_mm: [f32; 2]) -> [[f32; 2]; 4] {
        SQUARE.map(|share| self.place_of((share * Vec2::from(size_mm)).extend(0.0)).into())
    }

    /// The projector's position in table space. `None` if the matrix ignores heights.
    pub fn eye(&self) -> Option<Vec3> {
        let [x, y, _, w] = self.0.map(Vec4::from);
        let linear = Mat3::from_cols(x.truncate(), y.truncate(), w.truncate()).transpose();
        Some(linear.inverse() * -Vec3::new(x.w, y.w, w.w)).filter(|eye| eye.is_finite())
    }

    fn is_mirrored(&self, size_mm: [f32; 2]) -> bool {
        let [a, b, c, d] = self.places_of_corners(size_mm).map(Vec2::from);
        Mat2::from_cols(c - a, d - b).determinant() < 0.0
    }

    /// Builds the matrix from its rows for x, y and w, scaled so that w is 1 in the middle of the table.
    fn of_rows(rows: [Vec4; 3], size_mm: [f32; 2]) -> Self {
        let middle = rows[2].dot(Vec4::new(size_mm[0] / 2.0, size_mm[1] / 2.0, 0.0, 1.0));
        let [x, y, w] = rows.map(|row| (row / middle).to_array());
        Self([x, y, [0.0, 0.0, -1.0 / FAR_PLANE_MM, 0.0], w])
    }

    /// The direct linear transform, on points that are centred and scaled so that it is well conditioned.
    pub(crate) fn solve(pairs: &[(Vec3, Vec2)], size_mm: [f32; 2]) -> Option<Self> {
        let middle = (Vec2::from(size_mm) / 2.0).extend(0.0);
        let scale = 1.0 / size_mm[0];
        let equations = |&(point, place): &(Vec3, Vec2)| {
            let [x, y, z] = ((point - middle) * scale).as_dvec3().to_array();
            let DVec2 { x: u, y: v } = clip_of(place).as_dvec2();
            [
                ([x, y, z, 1.0, 0.0, 0.0, 0.0, 0.0, -u * x, -u * y, -u * z], u),
                ([0.0, 0.0, 0.0, 0.0, x, y, z, 1.0, -v * x, -v * y, -v * z], v),
            ]
        };
        let [a, b, c, d, e, f, g, h, i, j, k] =
            least_squares(&Vec::from_iter(pairs.iter().flat_map(equations)))?.map(|part| part as f32);
        let uncentred = |(linear, shift): (Vec3, f32)| (linear * scale).extend(shift - scale * linear.dot(middle));
        Some(Self::of_rows(
            [(Vec3::new(a, b, c), d), (Vec3::new(e, f, g), h), (Vec3::new(i, j, k), 1.0)].map(uncentred),
            size_mm,
        ))
    }
}

/// A grid of 3 × 3 points over the table, at each of three heights.
pub(crate) fn lattice(size_mm: [f32; 2]) -> impl Iterator<Item = Vec3> {
    let point = move |index: u8| {
        let [x, y, z] = [index % 3, index / 3 % 3, index / 9].map(f32::from);
        (Vec2::new(x, y) / 2.0 * Vec2::from(size_mm)).extend(150.0 * z - 100.0)
    };
    (0..27).map(point)
}

fn clip_of(place: Vec2) -> Vec2 {
    Vec2::new(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y)
}

/// The root mean square of the points' heights above their best plane.
pub(crate) fn spread_mm(pairs: &[(Vec3, Vec2)]) -> Option<f32> {
    let rows: Vec<_> =
        pairs.iter().map(|(point, _)| ([1.0, point.x, point.y].map(f64::from), f64::from(point.z))).collect();
    let [level, per_x, per_y] = least_squares(&rows)?;
    let squares = rows.iter().map(|([_, x, y], height)| (level + per_x * x + per_y * y - height).powi(2));
    Some((squares.sum::<f64>() / rows.len() as f64).sqrt() as f32)
}
