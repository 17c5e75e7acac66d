//! Starts and ends child processes, and holds locks between processes, on every system.

mod error_tail;
mod group;
#[cfg(unix)]
mod guard;
mod lock;
mod shell;
mod stdout;

pub use error_tail::ErrorTail;
pub use group::{Ending, ProcessGroup};
pub use lock::MachineLock;
pub use shell::shell_command;
pub use stdout::take_stdout;
