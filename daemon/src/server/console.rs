//! The console: how the daemon is doing, as plain text. Its form is private to one version.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{REFRESH, X_CONTENT_TYPE_OPTIONS};
use axum::response::IntoResponse;

use super::{STREAM_PATH, Service};

pub(super) async fn page(State(service): State<Arc<Service>>) -> impl IntoResponse {
    let ((sources, clients), counters) = (service.hub.overview(), &service.counters);
    let mut page = format!("Tabletide {}\nThe stream is at {STREAM_PATH}\n\n", env!("CARGO_PKG_VERSION"));
    for (source, counted) in sources.iter().zip(&counters.sensors) {
        let [processed, skipped, rejected] =
            [&counted.processed, &counted.skipped, &counted.rejected].map(|each| each.get());
        page += &format!(
            "{}: {}\n  {processed} processed, {skipped} skipped, {rejected} rejected\n",
            source.name, source.text
        );
    }
    let (turned_away, dropped) = (counters.turned_away.get(), counters.dropped_clients.get());
    page += &format!("clients\n  {clients} connected, {turned_away} turned away, {dropped} dropped\n");
    page += &service.recorder.as_ref().map_or("this is a replay\n".into(), |recorder| recorder.overview());
    ([(X_CONTENT_TYPE_OPTIONS, "nosniff"), (REFRESH, "2")], page)
}
