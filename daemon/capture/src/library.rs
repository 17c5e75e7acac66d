//! Loads a vendor's library, and looks up its functions.

#![allow(unsafe_code, reason = "it calls C")]

use std::ffi::{CStr, c_char};

use anyhow::{Result, anyhow};
use libloading::Library;
use tabletide_input::one_line;

/// Declares a struct of C functions, with a `find` that looks them all up. It fails if one is missing.
macro_rules! functions {
    ($name:ident { $(fn $function:ident($($argument:ty),*) $(-> $result:ty)?;)* }) => {
        #[allow(non_snake_case, reason = "these are the library's names")]
        #[derive(Clone, Copy)]
        struct $name {
            $($function: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl $name {
            fn find(library: &'static libloading::Library) -> anyhow::Result<Self> {
                // SAFETY: the declarations follow the library's headers, and the library is never unloaded.
                Ok(unsafe { Self { $($function: *library.get(stringify!($function))?,)* } })
            }
        }
    };
}
pub(crate) use functions;

/// Loads the first of the files that the system's loader finds. `advice` says how to install it.
pub(crate) fn load(name: &str, files: &[&str], advice: &str) -> Result<&'static Library> {
    let mut broken = None;
    for file in files {
        // SAFETY: the library's own start-up code is trusted, and this process exists to contain its faults.
        match unsafe { Library::new(*file) } {
            Ok(library) => return Ok(Box::leak(Box::new(library))),
            Err(error) => {
                let reason = format!("{:#}", anyhow!(error));
                broken = broken.or(Some(reason).filter(|reason| !reason.contains(&format!("{file}: cannot open"))));
            }
        }
    }
    Err(match broken {
        Some(reason) => anyhow!("{name} cannot be loaded: {reason}\n  {advice}"),
        None => anyhow!("{name} is not installed\n  {advice}"),
    })
}

/// One line of text from a library.
///
/// # Safety
///
/// The pointer must be null, or point at text that ends with a 0.
pub(crate) unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller says so.
    if pointer.is_null() { String::new() } else { one_line(&unsafe { CStr::from_ptr(pointer) }.to_string_lossy()) }
}
