//! The shape of a hand in each pose, as capsules.

use glam::Vec2;

use crate::capsule::Capsule;
use crate::hands::Hand;

pub(crate) const FOREARM_RADIUS_MM: f32 = 31.0;

/// A capsule in the hand's own frame. Its ends are [forward, to the right, gap above the surface].
struct Bone {
    from: [f32; 3],
    to: [f32; 3],
    radius_mm: f32,
}

/// A flat hand, wrist first. The origin is the middle of the hand.
const FLAT: [Bone; 9] = [
    Bone { from: [-95.0, 0.0, 8.0], to: [-70.0, 0.0, 4.0], radius_mm: 25.0 },
    Bone { from: [-65.0, -15.0, 2.0], to: [2.0, -26.0, 0.0], radius_mm: 16.0 },
    Bone { from: [-65.0, 0.0, 2.0], to: [8.0, 0.0, 0.0], radius_mm: 17.0 },
    Bone { from: [-65.0, 15.0, 2.0], to: [0.0, 26.0, 0.0], radius_mm: 16.0 },
    Bone { from: [8.0, -30.0, 6.0], to: [80.0, -46.0, 0.0], radius_mm: 9.0 },
    Bone { from: [12.0, -10.0, 6.0], to: [92.0, -13.0, 0.0], radius_mm: 9.5 },
    Bone { from: [10.0, 11.0, 6.0], to: [84.0, 21.0, 0.0], radius_mm: 9.0 },
    Bone { from: [2.0, 31.0, 6.0], to: [60.0, 54.0, 0.0], radius_mm: 8.5 },
    Bone { from: [-52.0, -30.0, 4.0], to: [-4.0, -84.0, 0.0], radius_mm: 11.0 },
];

/// A pointing hand, wrist first. The origin is the tip of the index finger.
const POINTING: [Bone; 9] = [
    Bone { from: [-180.0, 18.0, 62.0], to: [-155.0, 18.0, 56.0], radius_mm: 25.0 },
    Bone { from: [-150.0, 4.0, 54.0], to: [-88.0, 0.0, 44.0], radius_mm: 16.0 },
    Bone { from: [-150.0, 18.0, 54.0], to: [-84.0, 22.0, 44.0], radius_mm: 17.0 },
    Bone { from: [-150.0, 32.0, 54.0], to: [-92.0, 44.0, 44.0], radius_mm: 16.0 },
    Bone { from: [-82.0, 0.0, 46.0], to: [0.0, 0.0, 0.0], radius_mm: 9.0 },
    Bone { from: [-80.0, 20.0, 48.0], to: [-62.0, 21.0, 38.0], radius_mm: 9.5 },
    Bone { from: [-82.0, 38.0, 48.0], to: [-66.0, 39.0, 38.0], radius_mm: 9.0 },
    Bone { from: [-90.0, 54.0, 48.0], to: [-76.0, 55.0, 38.0], radius_mm: 8.5 },
    Bone { from: [-138.0, -14.0, 50.0], to: [-90.0, -24.0, 40.0], radius_mm: 11.0 },
];

/// The middle finger of a pointing hand, when it is stretched out beside the index finger.
const MIDDLE_FINGER: Bone = Bone { from: [-80.0, 20.0, 48.0], to: [-2.0, 42.0, 0.0], radius_mm: 9.0 };

/// The capsules of a hand, wrist first. `surface` gives the height that each joint stands on.
pub(crate) fn capsules(hand: &Hand, size: f32, uses_two_fingers: bool, surface: impl Fn(Vec2) -> f32) -> [Capsule; 9] {
    let mut bones = if hand.is_pointing { POINTING } else { FLAT };
    if hand.is_pointing && uses_two_fingers {
        bones[5] = MIDDLE_FINGER;
    }
    bones.map(|Bone { from, to, radius_mm }| {
        let joint = |[forward, right, gap]: [f32; 3]| {
            let at = hand.position + hand.direction.rotate(Vec2::new(forward, right) * size);
            at.extend(surface(at) + gap * size + radius_mm * size)
        };
        Capsule { from: joint(from), to: joint(to), radius_mm: radius_mm * size }
    })
}
