//! Which streams a client gets, and in which format.

use tabletide_protocol::{Format, Message};

/// What a client asked for in its URL.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Subscription {
    pub format: Format,
    pub heights: bool,
    pub shapes: bool,
    pub touches: bool,
    pub kinds: bool,
    pub guides: bool,
    pub patterns: bool,
    pub reports: bool,
    /// Whether it is the window of a table that runs with nobody to look after it.
    pub is_exhibit: bool,
    pub contours_at_mm: Option<f32>,
}

impl Subscription {
    pub const DEFAULT: Self = Self {
        format: Format::Bincode,
        heights: true,
        shapes: true,
        touches: true,
        kinds: false,
        guides: false,
        patterns: false,
        reports: false,
        is_exhibit: false,
        contours_at_mm: None,
    };

    pub fn names(&self) -> Vec<String> {
        let all = [
            ("heights", self.heights),
            ("shapes", self.shapes),
            ("touches", self.touches),
            ("kinds", self.kinds),
            ("guides", self.guides),
            ("patterns", self.patterns),
            ("reports", self.reports),
            ("contours", self.contours_at_mm.is_some()),
        ];
        all.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(name, _)| name.into()).collect()
    }

    pub fn includes(&self, message: &Message) -> bool {
        match message {
            Message::Heights(_) => self.heights,
            Message::Shapes(_) => self.shapes,
            Message::Touches(_) => self.touches,
            Message::Kinds(_) => self.kinds,
            Message::Guide(_) => self.guides,
            Message::Pattern(_) => self.patterns,
            Message::ScreenshotWanted(_) => self.reports,
            _ => true,
        }
    }
}
