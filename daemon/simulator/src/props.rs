//! Things that people bring to a sandbox, as capsules.

use glam::{Vec2, Vec3};

use crate::capsule::Capsule;

pub fn ball(centre: Vec3, radius_mm: f32) -> Capsule {
    Capsule { from: centre, to: centre, radius_mm }
}

/// A toy of 120 × 44 mm, which lies on the ground and points along `direction`.
pub fn toy(position: Vec2, direction: Vec2, ground_mm: impl Fn(Vec2) -> f32) -> Capsule {
    let radius_mm = 22.0;
    let [from, to] =
        [-38.0, 38.0].map(|mm| position + direction * mm).map(|end| end.extend(ground_mm(end) + radius_mm));
    Capsule { from, to, radius_mm }
}

/// A spade whose blade lies at a point, and whose handle leans over the rim toward `grip`.
pub fn spade(blade: Vec3, grip: Vec3) -> [Capsule; 2] {
    let neck = blade + ((grip - blade).truncate().normalize() * 60.0).extend(40.0);
    [Capsule { from: grip, to: neck, radius_mm: 13.0 }, Capsule { from: neck, to: blade, radius_mm: 30.0 }]
}

/// The head and the neck of somebody who leans in from `chest`.
pub fn head(centre: Vec3, chest: Vec3) -> [Capsule; 2] {
    let back = centre + (chest - centre).normalize_or_zero() * 30.0;
    [Capsule { from: chest, to: centre, radius_mm: 60.0 }, Capsule { from: centre, to: back, radius_mm: 85.0 }]
}
