//! Steps a game at its fixed rate, whatever the frame rate is.

use tabletide_kit_core::{Game, Input, STEP_S, Stick};
use tabletide_protocol::{Phase, State, Touch};

/// After a longer pause, as when the window is dragged, the game goes on from where it was.
pub(crate) const MAX_CATCH_UP_S: f32 = 0.25;

/// A match that is being played.
pub struct Session<G: Game> {
    /// Its rules, as of the last step.
    pub game: G,
    /// What has happened since the last frame.
    pub events: Vec<G::Event>,
    /// The input that the game has yet to see. It is kept because a fast display has frames without a step.
    pending: Input,
    accumulator_s: f32,
}

impl<G: Game> Session<G> {
    pub(crate) fn new(game: G) -> Self {
        Self { game, events: Vec::new(), pending: Input::default(), accumulator_s: 0.0 }
    }

    /// How far the clock is from the last step to the next, from 0 to 1.
    pub fn between_steps(&self) -> f32 {
        self.accumulator_s / STEP_S
    }

    pub(crate) fn advance(&mut self, seconds: f32, table: &State, input: &Input) {
        self.events.clear();
        self.pending.touches.extend(&input.touches);
        for (pending, stick) in self.pending.sticks.iter_mut().zip(input.sticks) {
            let action = pending.action | stick.action;
            let second = pending.second | stick.second;
            let menu = pending.menu | stick.menu;
            *pending = Stick { tilt: stick.tilt, action, second, menu };
        }
        self.accumulator_s = (self.accumulator_s + seconds).min(MAX_CATCH_UP_S);
        let is_step_due = self.accumulator_s >= STEP_S;
        while self.accumulator_s >= STEP_S {
            self.accumulator_s -= STEP_S;
            self.game.step(table, &self.pending, &mut self.events);
            self.pending.touches.clear();
        }
        if is_step_due {
            self.pending.sticks = Default::default();
        }
    }

    /// Called instead of `advance` during a pause. A finger that is lifted then is cancelled, so that it fires nothing.
    pub(crate) fn skip_frame(&mut self, input: &Input) {
        self.cancel(input.touches.iter().filter(|touch| matches!(touch.phase, Phase::Up | Phase::Cancel)));
    }

    /// Cancels these touches in the game's next step.
    pub(crate) fn cancel<'a>(&mut self, touches: impl Iterator<Item = &'a Touch>) {
        self.events.clear();
        self.pending.touches.extend(touches.map(|&touch| Touch { phase: Phase::Cancel, ..touch }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keeps the input of each step.
    struct Steps(Vec<Input>);

    impl Game for Steps {
        type Event = u8;
        type Tuning = ();

        fn new(_: u64, _: bool, (): ()) -> Self {
            Self(Vec::new())
        }

        fn step(&mut self, _: &State, input: &Input, _: &mut Vec<u8>) {
            self.0.push(input.clone());
        }

        fn status_line(&self) -> String {
            String::new()
        }
    }

    fn start() -> (Session<Steps>, State) {
        (Session::new(Steps::new(1, false, ())), State::default())
    }

    #[test]
    fn the_game_does_not_depend_on_the_frame_rate() {
        for fps in [16, 256] {
            let (mut session, table) = start();
            session.advance(STEP_S / 2.0, &table, &Input::default());
            for _ in 0..5 * fps {
                session.advance(1.0 / fps as f32, &table, &Input::default());
            }
            assert!((session.between_steps() - 0.5).abs() < 0.05 && session.game.0.len() == 600);
        }
    }

    #[test]
    fn a_press_in_a_frame_without_a_step_is_not_lost() {
        let (mut session, table) = start();
        let mut press = Input::default();
        press.sticks[0].action = true;
        session.advance(0.001, &table, &press);
        for _ in 0..30 {
            session.advance(0.001, &table, &Input::default());
        }
        assert!(session.game.0.iter().map(|input| input.sticks[0].action).eq([true, false, false]));
    }

    #[test]
    fn a_finger_that_is_lifted_during_a_pause_is_cancelled() {
        let (mut session, table) = start();
        let input = |phase| Input { touches: vec![Touch { phase, ..Touch::finger(1, [5.0; 2]) }], ..Input::default() };
        session.advance(0.1, &table, &input(Phase::Down));
        session.skip_frame(&input(Phase::Up));
        session.advance(0.1, &table, &Input::default());
        let phases = session.game.0.iter().flat_map(|input| &input.touches).map(|touch| touch.phase);
        assert!(phases.eq([Phase::Down, Phase::Cancel]));
    }
}
