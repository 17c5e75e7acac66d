//! Finds an X window by the process that has made it.

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{ConnectionExt as _, MapState, Window, WindowClass};
use x11rb::rust_connection::RustConnection;

/// A window manager puts a window into up to two frames.
const MAX_DEPTH: usize = 3;

/// The first window on the screen whose process passes a test. Menus and tooltips do not count.
pub(super) fn find_window(x: &RustConnection, root: Window, is_owner: impl Fn(u32) -> bool) -> Result<Option<Window>> {
    let clients =
        x.res_query_client_ids(&[ClientIdSpec { client: 0, mask: ClientIdMask::LOCAL_CLIENT_PID }])?.reply()?;
    let owners = clients.ids.iter().filter(|client| client.value.first().is_some_and(|&process| is_owner(process)));
    let owners = Vec::from_iter(owners.map(|client| client.spec.client));
    let mut windows = if owners.is_empty() { Vec::new() } else { vec![root] };
    for _ in 0..MAX_DEPTH {
        // A window may be closed at any moment, and then a question about it fails.
        let children = |&window: &Window| Some(x.query_tree(window).ok()?.reply().ok()?.children);
        let is_shown = |&window: &Window| {
            let attributes = x.get_window_attributes(window).ok().and_then(|cookie| cookie.reply().ok());
            attributes.is_some_and(|it| {
                it.map_state == MapState::VIEWABLE && it.class == WindowClass::INPUT_OUTPUT && !it.override_redirect
            })
        };
        windows = windows.iter().filter_map(children).flatten().filter(is_shown).collect();
        if let Some(&found) = windows.iter().find(|&window| owners.contains(&(window & !x.setup().resource_id_mask))) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
