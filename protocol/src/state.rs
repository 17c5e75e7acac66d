//! The current state of the table, built up from the messages so far.

use std::collections::BTreeMap;

use crate::{
    Guide, HeightMap, KindOfShape, Message, Pattern, Phase, Polygon, Shape, ShapeKind, Source, SourceState, Table,
    Touch, Touches,
};

/// The table as it is now, built up by applying each message in turn.
#[derive(Debug, Clone, Default)]
pub struct State {
    table: Option<Table>,
    sources: Vec<Source>,
    heights: Option<HeightMap>,
    shapes: BTreeMap<String, Vec<Shape>>,
    kinds: BTreeMap<String, Vec<KindOfShape>>,
    /// Each sensor's last message, holding the last event of every touch that is down.
    touches: BTreeMap<String, Touches>,
    contours: Vec<Polygon>,
    guide: Option<Guide>,
    pattern: Option<Pattern>,
    has_ended: bool,
}

impl State {
    /// Updates the state with a whole message. If the message came in parts, [`join`](Message::join) them first.
    pub fn apply(&mut self, message: &Message) {
        match message {
            Message::Hello(hello) => self.set_table(&hello.table),
            Message::Table(table) => self.set_table(table),
            Message::Status(status) => {
                self.sources.clone_from(&status.sources);
                self.has_ended =
                    !self.sources.is_empty() && self.sources.iter().all(|source| source.state == SourceState::Ended);
            }
            Message::Heights(heights) => {
                self.heights = self.heights.take().or_else(|| HeightMap::new(self.table.as_ref()?));
                if let Some(map) = &mut self.heights {
                    for tile in &heights.tiles {
                        map.apply(tile);
                    }
                }
            }
            Message::Shapes(shapes) => self.shapes.entry(shapes.sensor.clone()).or_default().clone_from(&shapes.shapes),
            Message::Kinds(kinds) => self.kinds.entry(kinds.sensor.clone()).or_default().clone_from(&kinds.kinds),
            Message::Touches(touches) => self.apply_touches(touches),
            Message::Contours(contours) => self.contours.clone_from(&contours.polygons),
            Message::Guide(guide) => self.guide = guide.sign.map(|_| guide.clone()),
            Message::Pattern(pattern) => self.pattern = (!pattern.cells.is_empty()).then(|| pattern.clone()),
            Message::Refused(_) | Message::ScreenshotWanted(_) => {}
        }
    }

    /// The table's size and grid. `None` before the first `hello`.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// The daemon's sensors.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Whether a replay has played its recording to the end. This stays true after the replay has closed the stream.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The shape of the sand. `None` until heights have arrived for this table. It is kept while the daemon is away.
    pub fn heights(&self) -> Option<&HeightMap> {
        self.heights.as_ref()
    }

    /// The shapes that all the sensors see.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> + Clone {
        self.shapes.values().flatten()
    }

    /// Whether the shape with this id is an arm or an object. It is `None` unless the URL asked for `kinds`, and for the
    /// shapes of a TUIO tracker.
    pub fn kind_of(&self, id: u64) -> Option<ShapeKind> {
        self.kinds.values().flatten().find(|shape| shape.id == id).map(|shape| shape.kind)
    }

    /// The last event of each touch that is down.
    pub fn touches(&self) -> impl Iterator<Item = &Touch> + Clone {
        self.touches.values().flat_map(|sensor| &sensor.events)
    }

    /// The outlines of the sand above the level in the URL, if the URL asked for `contours`.
    pub fn contours(&self) -> &[Polygon] {
        &self.contours
    }

    /// What a calibration wants shown just now, if the URL asked for `guides`.
    pub fn guide(&self) -> Option<&Guide> {
        self.guide.as_ref()
    }

    /// What a calibration wants drawn on top of everything just now, if the URL asked for `patterns`.
    pub fn pattern(&self) -> Option<&Pattern> {
        self.pattern.as_ref()
    }

    /// For each sensor with touches that are down, makes a message in which they all have this phase. With `Down`, the
    /// messages bring a new client up to date. With `Cancel`, they end the touches.
    pub fn touches_as(&self, phase: Phase) -> impl Iterator<Item = Message> {
        self.touches.values().filter(|sensor| !sensor.events.is_empty()).map(move |sensor| {
            let events = sensor.events.iter().map(|&touch| Touch { phase, held: phase == Phase::Down, ..touch });
            Message::Touches(Touches { events: events.collect(), sensor: sensor.sensor.clone(), ..*sensor })
        })
    }

    /// Drops what is no longer true once the daemon has gone.
    #[cfg(feature = "client")]
    pub(crate) fn forget_daemon(&mut self) {
        self.sources.clear();
        self.shapes.clear();
        self.kinds.clear();
        self.touches.clear();
        self.guide = None;
        self.pattern = None;
    }

    fn set_table(&mut self, table: &Table) {
        if self.table.as_ref().is_none_or(|old| (old.size_mm, old.grid) != (table.size_mm, table.grid)) {
            self.heights = None;
            self.contours.clear();
        }
        self.table = Some(table.clone());
    }

    fn apply_touches(&mut self, touches: &Touches) {
        let empty = || Touches { events: Vec::new(), sensor: touches.sensor.clone(), ..*touches };
        let down = self.touches.entry(touches.sensor.clone()).or_insert_with(empty);
        down.frame = touches.frame;
        down.time_us = touches.time_us;
        for event in &touches.events {
            match (down.events.binary_search_by_key(&event.id, |touch| touch.id), event.phase) {
                (Ok(index), Phase::Down | Phase::Move) => down.events[index] = *event,
                (Err(index), Phase::Down | Phase::Move) => down.events.insert(index, *event),
                (Ok(index), Phase::Up | Phase::Cancel) => drop(down.events.remove(index)),
                (Err(_), Phase::Up | Phase::Cancel) => {}
            }
        }
    }
}
