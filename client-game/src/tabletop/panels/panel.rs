//! One panel: its layout, and what a finger does on each part of it. Its origin is the middle of its page.

use glam::{Vec2, vec2};
use rhai::Dynamic;
use tabletide_browser::{PointerPhase, Tab};
use tabletide_kit::{MOUSE_TOUCH, Primitive};
use tabletide_phones::Phones;
use tabletide_protocol::{Phase, Touch};

use super::gesture::Gesture;
use super::keyboard::{self, KeyCap};
use super::plain_text;
use crate::tabletop::figure::{Page, PanelSpec, Pose};

/// A projector of 1080 rows has about this many pixels to a unit, and a seat's panel then has a phone's width.
pub(super) const PIXELS_PER_UNIT: f32 = 1.45;
pub(super) const BAR_HEIGHT: f32 = 34.0;
const BORDER: f32 = 8.0;
pub(super) const KNOB_RADIUS: f32 = 17.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum PanelPart {
    Page,
    /// One finger on the frame moves the panel, and two also turn and scale it.
    Frame,
    /// The knob turns and scales the panel with one finger.
    Knob,
    Close,
    Key(KeyCap),
}

pub(super) struct Finger {
    pub id: u64,
    /// The part of the panel on which the finger landed.
    pub part: PanelPart,
    /// From the table's centre.
    pub position: Vec2,
}

pub(super) struct Panel {
    pub spec: PanelSpec,
    pub on_close: Dynamic,
    pub pose: Pose,
    /// Without a tab, the panel shows `plain_text`.
    pub tab: Option<Tab>,
    pub plain_text: Vec<plain_text::Paragraph>,
    /// The seat that the panel has taken, in place of a phone.
    pub seat: Option<usize>,
    pub fingers: Vec<Finger>,
    gesture: Gesture,
    pub is_shifted: bool,
    pub had_keyboard: bool,
}

fn contains(primitive: Primitive, point: Vec2) -> bool {
    (point - primitive.centre).abs().cmple(primitive.size / 2.0).all()
}

impl Panel {
    pub fn new(spec: PanelSpec, pose: Pose, tab: Option<Tab>) -> Self {
        Self {
            spec,
            on_close: Dynamic::UNIT,
            pose,
            tab,
            plain_text: Vec::new(),
            seat: None,
            fingers: Vec::new(),
            gesture: Gesture::default(),
            is_shifted: false,
            had_keyboard: false,
        }
    }

    pub fn load_page(&mut self, spec: &PanelSpec, on_close: &Dynamic, phones: Option<&Phones>) {
        self.spec = spec.clone();
        self.on_close = on_close.clone();
        match (&spec.page, &self.tab) {
            (Page::Html(html), Some(tab)) => tab.show(html),
            (Page::Url(url), Some(tab)) => tab.visit(url),
            (&Page::Seat(seat), Some(tab)) => match phones.and_then(|phones| phones.claim_for_panel(seat)) {
                Some(url) => {
                    tab.visit(&url);
                    self.seat = Some(seat);
                }
                None => tab.show("<h2 style='font-family: sans-serif'>This seat is taken</h2>"),
            },
            (Page::Html(html), None) => self.plain_text = plain_text::read(html),
            (_, None) => self.plain_text = plain_text::read("<p>This page needs Chromium, which is not installed.</p>"),
        }
    }

    pub fn has_keyboard(&self) -> bool {
        self.tab.as_ref().is_some_and(Tab::wants_keys)
    }

    pub fn frame(&self) -> Primitive {
        let above = BAR_HEIGHT;
        let below = BORDER + if self.has_keyboard() { keyboard::HEIGHT } else { 0.0 };
        Primitive::rect(vec2(0.0, (below - above) / 2.0), self.spec.size + vec2(2.0 * BORDER, above + below), 12.0)
    }

    /// A place on the title bar: the knob for a `side` of -1, the title for 0, and the cross for 1.
    pub fn corner(&self, side: f32) -> Vec2 {
        vec2(side * (self.spec.size.x / 2.0 - 10.0), -(self.spec.size.y + BAR_HEIGHT) / 2.0)
    }

    pub fn to_local(&self, point: Vec2) -> Vec2 {
        self.pose.outer_from_inner().inverse().transform_point2(point)
    }

    pub fn pixel(&self, point: Vec2) -> [f32; 2] {
        ((self.to_local(point) + self.spec.size / 2.0) * PIXELS_PER_UNIT).into()
    }

    pub fn part_at(&self, point: Vec2) -> Option<PanelPart> {
        let local = self.to_local(point);
        if !contains(self.frame(), local) {
            return None;
        }
        // A second finger joins the one that holds the frame, wherever it lands.
        if self.fingers.iter().any(|finger| finger.part == PanelPart::Frame) {
            return Some(PanelPart::Frame);
        }
        let keys = self.has_keyboard().then(|| keyboard::keys(self.spec.size));
        let key = keys.and_then(|mut keys| keys.find(|&(_, primitive)| contains(primitive, local)));
        Some(if self.tab.is_some() && contains(Primitive::rect(Vec2::ZERO, self.spec.size, 0.0), local) {
            PanelPart::Page
        } else if let Some((cap, _)) = key {
            PanelPart::Key(cap)
        } else if contains(Primitive::disc(self.corner(-1.0), KNOB_RADIUS), local) {
            PanelPart::Knob
        } else if contains(Primitive::disc(self.corner(1.0), KNOB_RADIUS), local) {
            PanelPart::Close
        } else {
            PanelPart::Frame
        })
    }

    /// Acts on an event of a finger that landed on this panel. Returns whether the finger has closed it.
    pub fn handle_touch(&mut self, touch: &Touch, point: Vec2, table_size: Vec2) -> bool {
        let Some(Finger { part, position: earlier, .. }) =
            self.fingers.extract_if(.., |finger| finger.id == touch.id).next()
        else {
            return false;
        };
        let pixel = self.pixel(point);
        let stroke = match touch.phase {
            Phase::Down => PointerPhase::Down,
            Phase::Move => PointerPhase::Move,
            Phase::Up => PointerPhase::Up,
            _ => PointerPhase::Cancel,
        };
        match (part, &mut self.tab) {
            (PanelPart::Page, _) if stroke == PointerPhase::Move && point == earlier => {}
            (PanelPart::Page, Some(tab)) if touch.id == MOUSE_TOUCH => tab.drag(stroke, pixel),
            (PanelPart::Page, Some(tab)) => tab.touch(touch.id, stroke, pixel),
            (PanelPart::Key(cap), Some(tab)) if stroke == PointerPhase::Down => {
                keyboard::press(cap, &mut self.is_shifted, tab)
            }
            (PanelPart::Frame | PanelPart::Knob, _) => {
                self.pose = self.gesture.update(self.pose, touch, point, part == PanelPart::Knob);
            }
            _ => {}
        }
        // The title bar stays on the table, so that the panel can always be dragged back.
        self.keep_within(self.corner(0.0), table_size / 2.0 - BAR_HEIGHT);
        if matches!(stroke, PointerPhase::Down | PointerPhase::Move) {
            self.fingers.push(Finger { id: touch.id, part, position: point });
        }
        (part, stroke, self.part_at(point)) == (PanelPart::Close, PointerPhase::Up, Some(PanelPart::Close))
    }

    /// Moves the panel so that a point in its own space is within `reach` of the table's centre.
    pub fn keep_within(&mut self, point: Vec2, reach: Vec2) {
        let on_table = self.pose.outer_from_inner().transform_point2(point);
        self.pose.position += on_table.clamp(-reach, reach) - on_table;
    }
}
