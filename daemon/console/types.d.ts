// The overview that the daemon sends at console/overview.

type Point = import("./tabletide.js").Point;
type Table = import("./tabletide.js").Table;
type Source = import("./tabletide.js").Source;
type Sense = Source["senses"];

interface SensorView {
  status: Source;
  processed: number;
  skipped: number;
  rejected: number;
  metrics: {
    rate_hz: number | null;
    noise: number | null;
    lost_share: number | null;
    image_px: Point | null;
    moved_mm: number | null;
    has_lost_box: boolean;
    trackers: string[];
  };
}

interface CalibrationView {
  file: string | null;
  undo: string | null;
  redo: string | null;
  projector: Point[] | null;
  knows_heights: boolean;
  has_background: boolean;
  round: { text: string; has_targets: boolean; progress: number } | null;
  outcome: { Ok?: string; Err?: string } | null;
}

interface Overview {
  version: string;
  is_stuck: boolean;
  table: Table;
  sensors: SensorView[];
  clients: { address: string; name: string; streams: string[]; connected_s: number }[];
  refused_requests: number;
  dropped_clients: number;
  recorder: { recordings: number; left_out: number; kept_s: number | null; kept_mb: number | null } | null;
  calibration: CalibrationView | null;
}
