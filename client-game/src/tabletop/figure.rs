//! What a script draws with. A figure is a value, and is drawn only if the script returns it.

use std::f32::consts::{PI, TAU};
use std::rc::Rc;

use glam::{Affine2, FloatExt, Vec2};
use rhai::{Dynamic, ImmutableString};

use crate::canvas::{Ink, Type};

/// Shapes, points and letters together. Groups can share their members, so this is not bounded by a script's steps.
const MOST_WEIGHT: usize = 50_000;
const MOST_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Form {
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
        style: Type,
        room: f32,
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
    /// What that seat's phone would show.
    Seat(usize),
}

/// A web page that a script wants on the table.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Window {
    pub title: ImmutableString,
    pub size: Vec2,
    pub page: Page,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    /// At the top and at the bottom. Without it, a figure has its group's, or only its outline.
    pub fill: Option<[Ink; 2]>,
    pub outline: Option<(f32, Ink)>,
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
    pub const PLAIN: Self = Self { position: Vec2::ZERO, angle: 0.0, scale: 1.0, opacity: 1.0 };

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
    /// From the table's centre.
    pub enters: Option<Vec2>,
    pub leaves: Option<Vec2>,
}

#[derive(Debug, Clone)]
pub(super) enum Body {
    Form(Form),
    Group(Rc<[Figure]>),
    Window(Window),
}

#[derive(Debug, Clone)]
pub(super) struct Figure {
    pub body: Body,
    pub pose: Pose,
    pub look: Look,
    pub piece: Option<Piece>,
    /// Commands, or a function that gives them. A window's are for when it is closed.
    pub on_tap: Option<Dynamic>,
    /// The seat whose secrets show while this is held.
    pub blind: Option<usize>,
    weight: usize,
    depth: usize,
}

impl Figure {
    pub fn of(form: Form) -> Self {
        let weight = 1 + match &form {
            Form::Line { points, .. } | Form::Polygon(points) => points.len(),
            Form::Text { words, .. } => words.len(),
            Form::Code { squares, .. } => squares.len(),
            Form::Rect { .. } | Form::Grain { .. } => 0,
        };
        Self::new(Body::Form(form), weight, 0)
    }

    pub fn window(window: Window, on_close: Dynamic) -> Self {
        Self { on_tap: Some(on_close), ..Self::new(Body::Window(window), 1, 0) }
    }

    pub fn group(members: Vec<Self>) -> Result<Self, String> {
        let weight = 1 + members.iter().map(|member| member.weight).sum::<usize>();
        let depth = 1 + members.iter().map(|member| member.depth).max().unwrap_or(0);
        if weight > MOST_WEIGHT || depth > MOST_DEPTH {
            return Err(format!(
                "the limits are {MOST_WEIGHT} shapes, points and letters, and {MOST_DEPTH} groups deep"
            ));
        }
        Ok(Self::new(Body::Group(members.into()), weight, depth))
    }

    fn new(body: Body, weight: usize, depth: usize) -> Self {
        Self { body, pose: Pose::PLAIN, look: Look::default(), piece: None, on_tap: None, blind: None, weight, depth }
    }
}
