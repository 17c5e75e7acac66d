//! Prints what the daemon's code logs as a command's warnings.

use std::fmt::Result;

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

struct Plain;

pub fn print() {
    let log = tracing_subscriber::fmt().with_max_level(Level::WARN).log_internal_errors(false);
    log.with_writer(std::io::stderr).event_format(Plain).init();
}

impl<S: Subscriber + for<'a> LookupSpan<'a>, F: for<'a> FormatFields<'a> + 'static> FormatEvent<S, F> for Plain {
    fn format_event(&self, context: &FmtContext<S, F>, mut out: Writer, event: &Event) -> Result {
        write!(out, "warning: ")?;
        context.format_fields(out.by_ref(), event)?;
        writeln!(out)
    }
}
