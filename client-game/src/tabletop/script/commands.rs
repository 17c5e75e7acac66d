//! What a tap can ask for. A script only describes it, and the host carries it out.

use rhai::{Dynamic, Engine, INT, ImmutableString, NativeCallContext};

use super::values::ScriptResult;
use crate::tabletop::controller::Change;

#[derive(Debug, Clone)]
pub(crate) enum Command {
    /// `line` is the line of the joined script that asked for the change.
    Change {
        seat: usize,
        change: Change<Dynamic>,
        line: usize,
    },
    Remember(ImmutableString, Dynamic),
    Select(Dynamic),
    Dialog(usize, Dynamic),
    NewGame,
    FreeSeat(usize),
    StopWaiting,
}

pub(super) fn register(engine: &mut Engine) {
    let command = |context: NativeCallContext, seat: INT, change: Change<Dynamic>| -> ScriptResult<Command> {
        let seat = super::values::seat(seat)?;
        Ok(Command::Change { seat, change, line: context.call_position().line().unwrap_or(1) })
    };
    for (name, change) in [
        ("undo", Change::Undo),
        ("redo", Change::Redo),
        ("stand_in", Change::StandIn(true)),
        ("take_back", Change::StandIn(false)),
    ] {
        engine.register_fn(name, move |context: NativeCallContext, seat: INT| command(context, seat, change.clone()));
    }
    engine.register_fn("play", move |context: NativeCallContext, seat: INT, play: Dynamic| {
        command(context, seat, Change::Play(play))
    });
    engine.register_type_with_name::<Command>("Command").register_fn("remember", Command::Remember);
    engine.register_fn("select", Command::Select).register_fn("new_game", || Command::NewGame);
    engine.register_fn("stop_waiting", || Command::StopWaiting);
    engine.register_fn("dialog", |seat: INT, value: Dynamic| {
        super::values::seat(seat).map(|seat| Command::Dialog(seat, value))
    });
    engine.register_fn("free_seat", |seat: INT| super::values::seat(seat).map(Command::FreeSeat));
}
