//! Carries out what a client of the stream asks for. An error is the reason that the client is given.

use std::io::Cursor;
use std::sync::Arc;

use tabletide_input::InfraredImage;
use tabletide_input::png::PngReader;
use tabletide_protocol::{Request, Steer};
use tabletide_simulator::HANDS;

use super::state::ServerState;
use crate::sources::SimulatorCommand;

pub(super) async fn carry_out(request: Request, server: &Arc<ServerState>) -> Result<(), String> {
    match request {
        Request::Count(usage) => {
            let server = server.clone();
            let count = move || server.usage.add(&usage).map_err(|error| error.to_string());
            tokio::task::spawn_blocking(count).await.unwrap_or(Ok(()))
        }
        // It fails if no report is being made, and the picture is then not kept.
        Request::Screenshot(jpeg) => server.screenshots.send(Some(jpeg)).map_err(|_| "no screenshot is wanted".into()),
        Request::Log(text) => server.game_logs.send(Some(text)).map_err(|_| "no log is wanted".into()),
        _ if !server.steering.is_available() => Err("no source can be steered: only the simulator can".into()),
        Request::Steer(request) => steer(request, server),
        Request::Project(_) if server.hub.with_state(|state| state.pattern().is_none()) => Ok(()),
        Request::Project(png) => {
            let server = server.clone();
            tokio::task::spawn_blocking(move || project(&png, &server)).await.unwrap_or(Ok(()))
        }
        _ => Err("this daemon does not know that request".into()),
    }
}

fn steer(request: Steer, server: &ServerState) -> Result<(), String> {
    if usize::from(request.hand) >= HANDS
        || !request.position.iter().chain(&request.angle).all(|number| number.is_finite())
    {
        return Err(format!("steer needs a hand below {HANDS}, and finite numbers"));
    }
    server.steering.send(SimulatorCommand::Hand(request));
    Ok(())
}

fn project(png: &[u8], server: &ServerState) -> Result<(), String> {
    let Ok(InfraredImage::Eight(picture)) = PngReader::new(Cursor::new(png)).and_then(PngReader::infrared) else {
        return Err("project needs an 8-bit PNG of at most 4096 × 4096".into());
    };
    // Under the hub's lock, no picture can follow the end of the patterns.
    server.hub.with_state(|state| {
        if state.pattern().is_some() {
            server.steering.send(SimulatorCommand::Project(Some(picture)));
        }
    });
    Ok(())
}
