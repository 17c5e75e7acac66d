//! The `tabletide` command.

mod bench;
mod calibrate;
mod check;
mod cut;
mod demo;
mod doctor;
mod drawing;
mod export;
mod info;
mod interrupt;
mod manuals;
mod new;
mod owner;
mod playthrough;
mod progress;
mod record;
mod recording_args;
mod remote;
mod replay;
mod simulate;
mod warnings;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Turns a sandbox or a glass table into an input device for games. With no command, it runs the demo.
#[derive(Parser)]
#[command(name = "tabletide", version, propagate_version = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::DemoArgs),
    Serve(tabletide_daemon::ServeArgs),
    Play(tabletide_game::PlayArgs),
    New(new::NewArgs),
    Calibrate(calibrate::CalibrateArgs),
    Doctor(doctor::DoctorArgs),
    Watch(watch::WatchArgs),
    Devices(tabletide_daemon::DevicesArgs),
    Record(record::RecordArgs),
    Replay(replay::ReplayArgs),
    Info(info::InfoArgs),
    Cut(cut::CutArgs),
    Convert(cut::ConvertArgs),
    Check(check::CheckArgs),
    Export(export::ExportArgs),
    Simulate(simulate::SimulateArgs),
    Bench(bench::BenchArgs),
    #[command(hide = true)]
    Manuals(manuals::ManualsArgs),
}

fn main() -> ExitCode {
    if let Some(status) = tabletide_daemon::run_if_capture_process() {
        return status;
    }
    tabletide_files::block_file_size_signal();
    let error =
        match run(Arguments::parse_from(wild::args_os()).command.unwrap_or(Command::Demo(demo::DemoArgs::default()))) {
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
    // The daemon has a log of its own, and the doctor says the same in its findings.
    if !matches!(command, Command::Serve(_) | Command::Doctor(_)) {
        warnings::print();
    }
    if matches!(
        command,
        Command::Cut(_)
            | Command::Convert(_)
            | Command::Check(_)
            | Command::Export(_)
            | Command::Simulate(_)
            | Command::New(_)
    ) {
        interrupt::catch()?;
    }
    match command {
        Command::Demo(demo) => return demo.run(),
        Command::Serve(serve) => serve.run()?,
        Command::Play(play) => play.run()?,
        Command::New(new) => new.run()?,
        Command::Calibrate(calibrate) => calibrate.run()?,
        Command::Doctor(doctor) => return doctor.run(),
        Command::Manuals(manuals) => manuals.run(Arguments::command())?,
        Command::Watch(watch) => watch.run()?,
        Command::Devices(devices) => devices.run()?,
        Command::Record(record) => record.run()?,
        Command::Replay(replay) => replay.run()?,
        Command::Info(info) => info.run()?,
        Command::Cut(cut) => cut.run()?,
        Command::Convert(convert) => convert.run()?,
        Command::Check(check) => return check.run(),
        Command::Export(export) => export.run()?,
        Command::Simulate(simulate) => simulate.run()?,
        Command::Bench(bench) => bench.run()?,
    }
    Ok(ExitCode::SUCCESS)
}
