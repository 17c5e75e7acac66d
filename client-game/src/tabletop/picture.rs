//! A script's figures, flattened into the order in which they are painted.

use glam::{Affine2, Vec2};
use rhai::Dynamic;
use tabletide_kit::{Colour, Primitive};

use super::figure::{Content, Figure, Geometry, PanelSpec, Piece, Pose, Style};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Drawable {
    pub geometry: Geometry,
    pub style: Style,
    /// The pose within the sprite.
    pub pose: Pose,
}

/// A piece that moves as one, or a run of drawables that never move.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Sprite {
    pub piece: Option<Piece>,
    pub pose: Pose,
    pub drawables: Vec<Drawable>,
}

/// A place that can be tapped.
#[derive(Debug, Clone)]
pub(crate) struct TapTarget {
    pub centre_from_target: Affine2,
    pub primitive: Primitive,
    pub action: Dynamic,
    pub blind: Option<usize>,
}

impl TapTarget {
    pub fn contains(&self, point: Vec2, margin: f32) -> bool {
        let within = self.centre_from_target.inverse().transform_point2(point);
        let beyond = within.abs() - self.primitive.size / 2.0 + self.primitive.corner_radius;
        within.is_finite() && beyond.max(Vec2::ZERO).length() <= self.primitive.corner_radius + margin
    }

    pub fn has_same_place_as(&self, other: &Self) -> bool {
        (self.centre_from_target, self.primitive.size) == (other.centre_from_target, other.primitive.size)
    }
}

/// A panel that the script wants to be open.
#[derive(Debug)]
pub(super) struct PanelRequest {
    pub spec: PanelSpec,
    /// Where the panel opens. Fingers may move it afterwards.
    pub pose: Pose,
    pub on_close: Dynamic,
}

#[derive(Debug, Default)]
pub(super) struct Picture {
    pub sprites: Vec<Sprite>,
    pub targets: Vec<TapTarget>,
    pub panels: Vec<PanelRequest>,
}

impl Picture {
    pub fn of(figure: &Figure) -> Self {
        let mut picture = Self::default();
        picture.flatten(figure, Pose::IDENTITY, None, false);
        picture
    }

    /// Returns the topmost target at a point.
    pub fn target_at(&self, point: Vec2) -> Option<&TapTarget> {
        self.targets.iter().rfind(|target| target.contains(point, 0.0))
    }

    /// Inside a piece, `outer` is relative to the piece, and a nested piece is treated as a plain group.
    fn flatten(&mut self, figure: &Figure, outer: Pose, fill: Option<[Colour; 2]>, is_in_piece: bool) {
        let mut pose = outer.then(figure.pose);
        let fill = figure.style.fill.or(fill);
        if !is_in_piece && figure.piece.is_some() {
            let pose = std::mem::replace(&mut pose, Pose::IDENTITY);
            self.sprites.push(Sprite { piece: figure.piece.clone(), pose, drawables: Vec::new() });
        }
        let is_in_piece = is_in_piece || figure.piece.is_some();
        let geometry = match &figure.content {
            Content::Group(members) => {
                for member in members.iter() {
                    self.flatten(member, pose, fill, is_in_piece);
                }
                return;
            }
            Content::Panel(spec) => {
                let on_close = figure.on_tap.clone().unwrap_or_default();
                self.panels.push(PanelRequest { spec: spec.clone(), pose, on_close });
                return;
            }
            Content::Geometry(geometry) => geometry.clone(),
        };
        let sprite = match self.sprites.last_mut() {
            Some(sprite) if is_in_piece || sprite.piece.is_none() => sprite,
            _ => self.sprites.push_mut(Sprite { piece: None, pose: Pose::IDENTITY, drawables: Vec::new() }),
        };
        if let (Some(action), &Geometry::Rect { size, radius }) = (figure.on_tap.clone(), &geometry) {
            let centre_from_target = sprite.pose.then(pose).outer_from_inner();
            let primitive = Primitive::rect(Vec2::ZERO, size, radius);
            self.targets.push(TapTarget { centre_from_target, primitive, action, blind: figure.blind });
        }
        sprite.drawables.push(Drawable { geometry, style: Style { fill, ..figure.style }, pose });
    }
}
