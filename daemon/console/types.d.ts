// What the daemon sends: the stream's messages, and the overview in daemon/src/overview.rs.

type Point = [number, number];
type Sense = "depth" | "infrared" | "touch";

interface Table {
  size_mm: Point;
  grid: Point | null;
  height_range_mm: Point | null;
  floor_mm: number | null;
}

interface Shape {
  outline: Point[];
  holes: Point[][];
  contacts: Point[][];
}

interface TableTouch {
  phase: "down" | "move" | "up" | "cancel";
  id: number;
  position: Point;
  symbol: number | null;
}

interface Message {
  table?: Table;
  heights?: { tiles: { column: number; row: number; columns: number; rows: number; cells: number[] }[] };
  shapes?: { sensor: string; more: boolean; shapes: Shape[] };
  touches?: { events: TableTouch[] };
}

interface SensorView {
  status: {
    name: string;
    senses: Sense;
    steerable: boolean;
    calibrated: boolean;
    state: "waiting" | "live" | "lost" | "ended";
    text: string;
  };
  processed: number;
  skipped: number;
  rejected: number;
  gauges: {
    rate_hz: number | null;
    noise: number | null;
    lost_share: number | null;
    image_px: Point | null;
    moved_mm: number | null;
    trackers: string[];
  };
}

interface CalibrationView {
  file: string | null;
  can_undo: boolean;
  projector: Point[] | null;
  knows_heights: boolean;
  has_background: boolean;
  round: { text: string; progress: number } | null;
  outcome: { Ok?: string; Err?: string } | null;
}

interface Overview {
  version: string;
  is_stuck: boolean;
  table: Table;
  sensors: SensorView[];
  clients: { address: string; name: string; streams: string[]; connected_s: number }[];
  turned_away: number;
  dropped_clients: number;
  recorder: { making: number; left_out: number; kept_s: number | null; kept_mb: number | null } | null;
  calibration: CalibrationView | null;
}
