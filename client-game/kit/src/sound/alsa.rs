//! Two things that ALSA needs, and miniaudio does not do, when a missing device is tried again and again.

#![allow(unsafe_code, reason = "a foreign interface")]

use std::ffi::c_int;
use std::sync::LazyLock;

use libloading::Library;

/// It is never unloaded, because its plug-ins may have threads, and its settings would leak each time.
// SAFETY: the system's own library is trusted.
static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new("libasound.so.2") }.ok());

extern "C" fn ignore_error() {}

/// Stops ALSA from printing a dozen lines about each missing device, and makes it read its settings again. It reads
/// each card's own devices, such as `hdmi`, only once, and the card may be there by now.
pub(super) fn prepare() -> Option<()> {
    let library = LIBRARY.as_ref()?;
    // SAFETY: the types are those of alsa/error.h and alsa/conf.h. In C the caller clears up the arguments, so a handler
    // may ignore them. ALSA counts the users of its settings, so an open device keeps its own.
    unsafe {
        library.get::<unsafe extern "C" fn(extern "C" fn()) -> c_int>("snd_lib_error_set_handler").ok()?(ignore_error);
        library.get::<unsafe extern "C" fn() -> c_int>("snd_config_update_free_global").ok()?();
    }
    Some(())
}
