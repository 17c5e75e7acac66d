//! The `tabletide` command.

mod bench;
mod demo;
mod export;
mod recording;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Turns a sandbox or a glass table into an input device for games. With no command, it runs the demo.
#[derive(Parser)]
#[command(name = "tabletide", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::DemoArgs),
    Serve(tabletide_daemon::ServeArgs),
    Play(tabletide_game::PlayArgs),
    Watch(watch::WatchArgs),
    #[cfg(target_os = "linux")]
    Devices(tabletide_daemon::DevicesArgs),
    Export(export::ExportArgs),
    Bench(bench::BenchArgs),
}

fn main() -> ExitCode {
    let error = match run(Arguments::parse().command.unwrap_or(Command::Demo(demo::DemoArgs::default()))) {
        Ok(status) => return status,
        Err(error) => error,
    };
    // The reader of a pipe, such as `head`, has all that it wants.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Demo(demo) => return demo.run(),
        Command::Serve(serve) => serve.run()?,
        Command::Play(play) => play.run()?,
        Command::Watch(watch) => watch.run()?,
        #[cfg(target_os = "linux")]
        Command::Devices(devices) => devices.run()?,
        Command::Export(export) => export.run()?,
        Command::Bench(bench) => bench.run()?,
    }
    Ok(ExitCode::SUCCESS)
}
