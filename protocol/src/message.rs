//! The messages of the stream. bincode cannot skip a field, so these types never change once they are released.

use serde::{Deserialize, Serialize};

/// `[x, y]` in table space.
pub type Point = [f32; 2];

/// A simple polygon that does not repeat its first point. Its area is positive for an outline, negative for a hole.
pub type Ring = Vec<Point>;

/// One message from the daemon.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Message {
    /// The first message of every connection.
    Hello(Hello),
    /// Sent after `hello`, and again when the table changes. The whole height map follows.
    Table(Table),
    /// Sent after `hello`, and again when the state of a source changes.
    Status(Status),
    /// The tiles of the height map that changed.
    Heights(Heights),
    /// All the shapes that one sensor sees in one frame.
    Shapes(Shapes),
    /// New events of one sensor's touches.
    Touches(Touches),
    /// The answer to a request that was unknown or not allowed.
    Refused(Refused),
    /// The outlines of the sand above the level that the client asked for.
    Contours(Contours),
    /// What to show instead of the game, while the table is being calibrated.
    Guide(Guide),
    /// Which of one sensor's shapes are arms, and which are objects.
    Kinds(Kinds),
    /// What to draw on top of everything, while the table calibrates itself.
    Pattern(Pattern),
    /// Asks for the window's picture, for a glitch report.
    ScreenshotWanted(ScreenshotWanted),
}

/// The daemon waits a moment for a `screenshot`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ScreenshotWanted {
    /// How long it waits.
    pub within_s: f32,
}

/// Describes the daemon, and what it will send.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Hello {
    /// The protocol's version. See [`PROTOCOL`](crate::PROTOCOL).
    pub protocol: u32,
    /// The daemon's version.
    pub version: String,
    /// The Unix time at which the daemon started, in microseconds. Each `time_us` counts from it.
    pub started_unix_us: u64,
    /// The streams that this client will get.
    pub streams: Vec<String>,
    /// The table as it is now.
    pub table: Table,
}

/// The play area.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Table {
    /// The table's width and height.
    pub size_mm: [f32; 2],
    /// The number of columns and rows in the height map, if the table has one.
    pub grid: Option<[u32; 2]>,
    /// The lowest and the highest height that the sand can have.
    pub height_range_mm: Option<[f32; 2]>,
    /// The height of the box's floor.
    pub floor_mm: Option<f32>,
    /// The projector's matrix, row by row, from `[x, y, height, 1]` to clip space.
    pub clip_from_table: Option<[[f32; 4]; 4]>,
}

impl Table {
    /// Makes a table of which only the size is known.
    pub fn of_size(size_mm: [f32; 2]) -> Self {
        Self { size_mm, grid: None, height_range_mm: None, floor_mm: None, clip_from_table: None }
    }
}

/// The state of every source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Status {
    /// The sources, in the order of the daemon's settings.
    pub sources: Vec<Source>,
}

/// One sensor, as the daemon sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Source {
    /// The source's name, which its shapes and touches give as their `sensor`.
    pub name: String,
    /// What kind of sensor it is.
    pub senses: Sense,
    /// Whether it takes [`Steer`](crate::Steer) requests.
    pub steerable: bool,
    /// Whether its position relative to the table is known.
    pub calibrated: bool,
    /// Whether it is delivering data.
    pub state: SourceState,
    /// The state in words that can be shown to a player.
    pub text: String,
}

/// A kind of sensor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    /// A depth camera over sand. It gives heights, shapes and touches.
    Depth,
    /// A camera under or over glass. It gives shapes and touches.
    Infrared,
    /// A TUIO tracker or a touch screen.
    Touch,
}

/// Whether a source is delivering data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SourceState {
    /// Nothing has arrived yet.
    Waiting,
    /// The source is delivering data.
    Live,
    /// The source has failed, and may come back.
    Lost,
    /// A recording has played to its end.
    Ended,
}

/// Changes to the height map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Heights {
    /// How many frames the sensor had processed before this one.
    pub frame: u64,
    /// When the frame arrived, in microseconds since the daemon started.
    pub time_us: u64,
    /// Whether another part of this message follows.
    pub more: bool,
    /// The rectangles that changed.
    pub tiles: Vec<Tile>,
}

/// A rectangle of the height map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Tile {
    /// The leftmost column.
    pub column: u32,
    /// The top row.
    pub row: u32,
    /// The width in cells.
    pub columns: u32,
    /// The height in cells.
    pub rows: u32,
    /// Heights in tenths of a millimetre, row by row.
    pub cells: Vec<i16>,
}

/// All the shapes that a sensor sees. The list replaces that sensor's previous one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Shapes {
    /// How many frames the sensor had processed before this one.
    pub frame: u64,
    /// When the frame arrived, in microseconds since the daemon started.
    pub time_us: u64,
    /// Whether another part of this message follows.
    pub more: bool,
    /// The name of the source.
    pub sensor: String,
    /// The shapes, largest first.
    pub shapes: Vec<Shape>,
}

/// An arm, a hand or an object, as seen from straight above.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Shape {
    /// Identifies the object for as long as it is seen. An id is never reused.
    pub id: u64,
    /// The outer edge.
    pub outline: Ring,
    /// The holes inside the outline.
    pub holes: Vec<Ring>,
    /// The velocity of the hand if the shape has one, and otherwise of its centre, in millimetres a second.
    pub velocity: [f32; 2],
    /// How fast the shape turns, in radians a second.
    pub spin: f32,
    /// The parts that touch the sand or the glass: each outline, followed by its holes.
    pub contacts: Vec<Ring>,
    /// The hand, if the shape is an arm over sand.
    pub hand: Option<Hand>,
    /// For how many seconds the shape has not moved.
    pub still_s: f32,
}

impl Shape {
    /// How far a point is from the shape's edge, in millimetres. It is negative inside the shape. For the parts that touch
    /// the table, give `contacts` to [`ring::nearest_edge`](crate::ring::nearest_edge).
    pub fn distance_to(&self, point: Point) -> f32 {
        let rings = std::iter::once(&self.outline).chain(&self.holes);
        crate::ring::nearest_edge(rings, point).map_or(f32::INFINITY, |(_, distance)| distance)
    }
}

/// The hand at the end of an arm.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Hand {
    /// The middle of the hand.
    pub position: Point,
    /// The height of the back of the hand above the sand.
    pub height_mm: f32,
}

/// The kinds of the shapes that a camera sees. The list replaces that sensor's previous one.
///
/// It is sent when it changes, before the shapes of the same frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Kinds {
    /// How many frames the sensor had processed before this one.
    pub frame: u64,
    /// When the frame arrived, in microseconds since the daemon started.
    pub time_us: u64,
    /// The name of the source.
    pub sensor: String,
    /// One for each shape, in the order of their ids.
    pub kinds: Vec<KindOfShape>,
}

/// What one shape is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct KindOfShape {
    /// The shape's id.
    pub id: u64,
    /// Its kind.
    pub kind: ShapeKind,
}

/// A kind of shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ShapeKind {
    /// Something that reaches in from outside the table: an arm with whatever it holds, or a head.
    Arm,
    /// Something by itself, such as a toy that lies on the table or a ball in the air.
    Object,
}

/// New events of one sensor's touches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Touches {
    /// How many frames the sensor had processed before this one.
    pub frame: u64,
    /// When the frame arrived, in microseconds since the daemon started.
    pub time_us: u64,
    /// Whether another part of this message follows.
    pub more: bool,
    /// The name of the source.
    pub sensor: String,
    /// The events, oldest first.
    pub events: Vec<Touch>,
}

/// One event of a touch: it began, moved or ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Touch {
    /// What happened. Each `down` is followed by exactly one `up` or `cancel`.
    pub phase: Phase,
    /// Identifies the touch in all its events. An id is never reused.
    pub id: u64,
    /// What is touching.
    pub kind: TouchKind,
    /// Where the touch is, or where it last was if it has ended.
    pub position: Point,
    /// The direction in which a finger points or an object is turned, if the sensor can tell.
    pub angle: Option<f32>,
    /// The number on a tagged object.
    pub symbol: Option<u32>,
    /// The velocity, in millimetres a second.
    pub velocity: [f32; 2],
    /// The id of the shape that the touch belongs to.
    pub shape: Option<u64>,
    /// True in the `down` of a touch that began before the client connected.
    pub held: bool,
}

impl Touch {
    /// Makes the `down` of a finger, of which only the position is known.
    pub fn finger(id: u64, position: Point) -> Self {
        let phase = Phase::Down;
        let kind = TouchKind::Finger;
        Self { phase, id, kind, position, angle: None, symbol: None, velocity: [0.0; 2], shape: None, held: false }
    }
}

/// What happened to a touch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The touch began.
    Down,
    /// The touch moved or turned.
    Move,
    /// The touch was lifted.
    Up,
    /// The touch was lost instead of lifted. Do not act on it as on a tap.
    Cancel,
}

/// What is touching.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TouchKind {
    /// A fingertip.
    Finger,
    /// An object with a tag.
    Object,
    /// Anything else that a tracker reports.
    Blob,
}

/// A request was not carried out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Refused {
    /// Why the request was refused.
    pub reason: String,
}

/// The outlines of the sand above a level. The list replaces the previous one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Contours {
    /// The `frame` of the heights from which the outlines were traced.
    pub frame: u64,
    /// When the frame arrived, in microseconds since the daemon started.
    pub time_us: u64,
    /// Whether another part of this message follows.
    pub more: bool,
    /// The level that the client asked for.
    pub level_mm: f32,
    /// The areas above the level, largest first.
    pub polygons: Vec<Polygon>,
}

/// An area with holes.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Polygon {
    /// The outer edge.
    pub outline: Ring,
    /// The holes inside the outline.
    pub holes: Vec<Ring>,
}

/// What a calibration asks the projector to show. It replaces the previous guide.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Guide {
    /// What to draw. It is absent once the calibration has ended.
    pub sign: Option<Sign>,
    /// What the operator should do.
    pub text: String,
    /// How much of the required time the target has been held, from 0 to 1.
    pub progress: f32,
}

/// A mark to draw during a calibration. Positions in the picture are fractions of its width and height, from the top
/// left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    /// The table's top left, top right, bottom right and bottom left corners, in the picture.
    Corners([[f32; 2]; 4]),
    /// A target for a disc, in the picture.
    Disc([f32; 2]),
    /// A target for a finger, in table space.
    Touch(Point),
}

/// A grid of black and white cells, which a camera reads to find the projector. It replaces the previous pattern.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Pattern {
    /// How many cells there are in a row.
    pub columns: u32,
    /// Row by row from the top left: 0 leaves the game visible, 1 is black and 2 is white. Without cells, the patterns
    /// have ended.
    pub cells: Vec<u8>,
    /// Whether the grid covers the table, and is warped like a game. Otherwise it covers the whole picture.
    pub is_on_table: bool,
}

impl Pattern {
    /// The value of a cell that leaves the game visible.
    pub const CLEAR: u8 = 0;
    /// The value of a black cell.
    pub const BLACK: u8 = 1;
    /// The value of a white cell.
    pub const WHITE: u8 = 2;

    /// The numbers of columns and of whole rows.
    pub fn size(&self) -> [usize; 2] {
        [self.columns as usize, self.cells.len().checked_div(self.columns as usize).unwrap_or(0)]
    }

    /// The cell at a position, in fractions of the grid's width and height. Outside the grid there is none.
    pub fn at(&self, [x, y]: [f32; 2]) -> Option<u8> {
        let [columns, rows] = self.size();
        let is_inside = (0.0..1.0).contains(&x) && (0.0..1.0).contains(&y);
        let index = is_inside.then(|| (y * rows as f32) as usize * columns + (x * columns as f32) as usize)?;
        self.cells.get(index).copied()
    }
}
