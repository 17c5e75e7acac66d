/** What the table shows to one seat. */
interface State<View> {
  game: string;
  /** It changes whenever the table opens the game. */
  session: string;
  revision: number;
  is_paused: boolean;
  /** The seats that a resumed match waits for. */
  awaited: number[];
  seat: number;
  can_undo: boolean;
  /** Whether the computer only stands in for this seat's player. */
  has_stand_in: boolean;
  /** Each seat's name, which may be empty. */
  names: string[];
  /** Null while the computer has this seat. */
  view: View | null;
}

interface Message {
  welcome?: { seat: number };
  state?: State<unknown>;
  refused?: string;
  gone?: "unknown" | "freed" | "replaced" | "flooding";
}

interface Seat {
  name: (seat: number) => string;
  /** It changes when the seat has moved, or is asked something new. */
  turn: string;
  /** Only the first move in a turn counts. */
  play: (move: unknown) => void;
  /** A button, while the last move can be undone. */
  undo?: HTMLElement;
}

interface Page {
  standing: string;
  parts: (Node | string)[];
}

interface HeartsView {
  seat: number;
  hand: number[];
  playable: number[];
  passed: number[];
  received: number[];
  table: {
    phase: "Lobby" | "Passing" | "Playing" | "Taken" | "Scored" | "Over";
    deal: number;
    passes_by: number;
    has_passed: boolean[];
    mover: number;
    leader: number;
    trick: (number | null)[];
    taken: number[];
    totals: number[];
    moon: number | null;
    winner: number | null;
  };
}

interface TempleView {
  seat: number;
  own: { banked: number; from_caskets: number; choice: "GoOn" | "Leave" | null };
  table: {
    phase: "Lobby" | "Choosing" | "Revealed" | "Ended" | "Over";
    raid: number;
    raids: number;
    raiders: ({ is_inside: boolean; carried: number; has_chosen: boolean; banked: number | null } | null)[];
    cracks: number;
    collapse: number;
    shut: number;
    deadly: number;
    spare_gems: number;
    spare_caskets: number;
    winners: number[];
  };
}

interface BlitzView {
  seat: number;
  puzzle: unknown;
  table: {
    phase: "Lobby" | "Ready" | "Asking" | "Judged" | "Over";
    round: number;
    rounds: number;
    mini: string;
    title: string;
    hint: string;
    racers: ({
      points: number;
      has_answered: boolean;
      verdict: "Right" | "Wrong" | "Early" | "Late" | null;
      ms: number;
      gain: number;
    } | null)[];
    winners: number[];
  };
}

/** A mini-game's page. It calls `answer` with the player's choice. */
type Mini<Puzzle> = (puzzle: Puzzle, answer: (choice: number) => void) => HTMLElement[];

/** How the sandbox stands, for the teacher's remote. */
interface RemoteState {
  lessons: { name: string; title: string }[];
  lesson: string | null;
  prompt: string;
  /** What the table has just said, if anything. */
  notice: string;
  sea_mm: number;
  contour_mm: number;
  metres_per_mm: number;
  rain: boolean;
  freeze: boolean;
  lock: boolean;
  section: boolean;
  marbles: boolean;
}

/** The sand, for the second screen. Heights are above the sea's usual level. */
interface Scene {
  title: string;
  prompt: string;
  size_mm: [number, number];
  columns: number;
  rows: number;
  lowest_mm: number;
  highest_mm: number;
  sea_mm: number;
  contour_mm: number;
  metres_per_mm: number;
  /** Each sample is the ground's height and the water's depth. */
  section: { ends: [number, number][]; samples: [number, number][] } | null;
  tenths: Int16Array;
  colours: Uint8Array;
}
