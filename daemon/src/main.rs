use clap::Parser;
use tabletide_daemon::ServeArgs;

fn main() -> std::process::ExitCode {
    if let Some(status) = tabletide_daemon::run_if_capture_process() {
        return status;
    }
    tabletide_files::block_file_size_signal();
    let Err(error) = ServeArgs::parse().run() else { return std::process::ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    std::process::ExitCode::FAILURE
}
