//! The `tabletide` command.

mod bench;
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
    Serve(tabletide_daemon::ServeArgs),
    Watch(watch::WatchArgs),
    Export(export::ExportArgs),
    Bench(bench::BenchArgs),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command.unwrap() {
        Command::Serve(serve) => serve.run(),
        Command::Watch(watch) => watch.run(),
        Command::Export(export) => export.run(),
        Command::Bench(bench) => bench.run(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // The reader of a pipe, such as `head`, has all that it wants.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
