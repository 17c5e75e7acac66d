//! What a script draws with. A figure is a value, and is drawn only if the script returns it.

use std::f32::consts::{PI, TAU};
use std::rc::Rc;

use glam::{Affine2, FloatExt, Vec2};
use rhai::{Dynamic, ImmutableString};
use tabletide_kit::{Colour, TextStyle};

/// The limit on shapes, points and letters together. Groups can share their members, so the limit on a script's steps
/// does not bound this.
const MAX_COMPLEXITY: usize = 50_000;
const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Geometry {
    /// A disc is a square with fully round corners.
    Rect {
        size: Vec2,
        radius: f32,
    },
    Line {
        points: Rc<[Vec2]>,
        width: f32,
    },
    Polygon(Rc<[Vec2]>),
    Text {
        words: ImmutableString,
        style: TextStyle,
        max_width: f32,
    },
    /// Mottles a rectangle, with blots of about the size of `cell`.
    Grain {
        size: Vec2,
        cell: Vec2,
    },
    /// A QR code's squares, row by row, with whether each is dark.
    Code {
        squares: Rc<[bool]>,
        size: f32,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Page {
    Html(ImmutableString),
    Url(ImmutableString),
    /// The page that this seat's phone would show.
    Seat(usize),
}

/// A web page that a script wants on the table.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct PanelSpec {
    pub title: ImmutableString,
    pub size: Vec2,
    pub page: Page,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Style {
    /// The colours at the top and at the bottom. Without them, a figure has its group's fill, or only its outline.
    pub fill: Option<[Colour; 2]>,
    pub outline: Option<(f32, Colour)>,
    pub blur: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pose {
    pub position: Vec2,
    pub angle: f32,
    pub scale: f32,
    pub opacity: f32,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, angle: 0.0, scale: 1.0, opacity: 1.0 };

    pub fn outer_from_inner(self) -> Affine2 {
        Affine2::from_scale_angle_translation(Vec2::splat(self.scale), self.angle, self.position)
    }

    pub fn then(self, inner: Self) -> Self {
        Self {
            position: self.outer_from_inner().transform_point2(inner.position),
            angle: self.angle + inner.angle,
            scale: self.scale * inner.scale,
            opacity: self.opacity * inner.opacity,
        }
    }

    pub fn toward(self, goal: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(goal.position, share),
            angle: self.angle + ((goal.angle - self.angle + PI).rem_euclid(TAU) - PI) * share,
            scale: self.scale.lerp(goal.scale, share),
            opacity: self.opacity.lerp(goal.opacity, share),
        }
    }
}

/// A figure that glides from where the last picture had it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Piece {
    pub name: ImmutableString,
    /// Where the piece comes from when it appears, from the table's centre.
    pub enters: Option<Vec2>,
    /// Where the piece goes when it disappears.
    pub leaves: Option<Vec2>,
}

#[derive(Debug, Clone)]
pub(super) enum Content {
    Geometry(Geometry),
    Group(Rc<[Figure]>),
    Panel(PanelSpec),
}

#[derive(Debug, Clone)]
pub(super) struct Figure {
    pub content: Content,
    pub pose: Pose,
    pub style: Style,
    pub piece: Option<Piece>,
    /// Commands, or a function that gives them. A panel's commands are carried out when it is closed.
    pub on_tap: Option<Dynamic>,
    /// The seat whose secrets show while this is held.
    pub blind: Option<usize>,
    complexity: usize,
    depth: usize,
}

impl Figure {
    pub fn of(geometry: Geometry) -> Self {
        let complexity = 1 + match &geometry {
            Geometry::Line { points, .. } | Geometry::Polygon(points) => points.len(),
            Geometry::Text { words, .. } => words.len(),
            Geometry::Code { squares, .. } => squares.len(),
            Geometry::Rect { .. } | Geometry::Grain { .. } => 0,
        };
        Self::new(Content::Geometry(geometry), complexity, 0)
    }

    pub fn panel(spec: PanelSpec, on_close: Dynamic) -> Self {
        Self { on_tap: Some(on_close), ..Self::new(Content::Panel(spec), 1, 0) }
    }

    pub fn group(members: Vec<Self>) -> Result<Self, String> {
        let complexity = 1 + members.iter().map(|member| member.complexity).sum::<usize>();
        let depth = 1 + members.iter().map(|member| member.depth).max().unwrap_or(0);
        if complexity > MAX_COMPLEXITY || depth > MAX_DEPTH {
            return Err(format!(
                "the limits are {MAX_COMPLEXITY} shapes, points and letters, and {MAX_DEPTH} groups deep"
            ));
        }
        Ok(Self::new(Content::Group(members.into()), complexity, depth))
    }

    fn new(content: Content, complexity: usize, depth: usize) -> Self {
        Self {
            content,
            pose: Pose::IDENTITY,
            style: Style::default(),
            piece: None,
            on_tap: None,
            blind: None,
            complexity,
            depth,
        }
    }
}
