//! Loads a vendor's library, and looks up its functions.

#![allow(unsafe_code, reason = "it calls C")]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, OS};
use std::ffi::{CStr, CString, c_char};
use std::path::{Path, PathBuf};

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

/// Where a library is found on each system.
pub(crate) struct Wanted {
    pub name: &'static str,
    /// The file's name without "lib" and without an extension.
    pub stem: &'static str,
    /// What may follow ".so" on Linux.
    pub versions: &'static [&'static str],
    pub linux_advice: &'static str,
    /// The variable in which the vendor's installer for Windows names its folder.
    pub folder_variable: Option<&'static str>,
}

/// Homebrew's folder on Apple's own processors is not among those that the loader searches.
const MAC_FOLDERS: [&str; 2] = ["/usr/local/lib", "/opt/homebrew/lib"];

impl Wanted {
    /// Loads the first of its files that the system's loader finds.
    pub fn load(&self) -> Result<&'static Library> {
        let mut broken = None;
        for file in self.files() {
            // SAFETY: the library's own start-up code is trusted, and this process exists to contain its faults.
            match unsafe { Library::new(&file) } {
                Ok(library) => return Ok(Box::leak(Box::new(library))),
                Err(error) => {
                    let reason = format!("{:#}", anyhow!(error));
                    broken = broken.or(Some(reason).filter(|reason| !means_absent(reason, &file)));
                }
            }
        }
        let problem = broken.map_or("is not installed".into(), |reason| format!("cannot be loaded: {reason}"));
        Err(anyhow!("{} {problem}\n  {}", self.name, self.advice()))
    }

    fn file_name(&self) -> String {
        format!("{DLL_PREFIX}{}{DLL_SUFFIX}", self.stem)
    }

    fn files(&self) -> Vec<PathBuf> {
        let name = self.file_name();
        let folders = match OS {
            "windows" => Vec::from_iter(self.folder_variable.and_then(std::env::var_os).map(PathBuf::from)),
            "macos" => MAC_FOLDERS.map(PathBuf::from).into(),
            _ => return self.versions.iter().map(|version| format!("{name}{version}").into()).collect(),
        };
        std::iter::once(PathBuf::from(&name)).chain(folders.iter().map(|folder| folder.join(&name))).collect()
    }

    fn advice(&self) -> String {
        match OS {
            "windows" => format!("put {}, with the files that come with it, beside tabletide.exe", self.file_name()),
            "macos" => format!("install {} in {}", self.file_name(), MAC_FOLDERS.join(" or ")),
            _ => self.linux_advice.into(),
        }
    }
}

/// The loaders say only in words whether a file is missing or unusable.
fn means_absent(reason: &str, file: &Path) -> bool {
    match OS {
        "windows" => reason.contains("os error 126"),
        "macos" => !reason.contains("Library not loaded") && !reason.contains("architecture"),
        _ => reason.contains(&format!("{}: cannot open", file.display())),
    }
}

/// A path for a library. On Windows it is UTF-8, which the program's manifest makes the process's code page.
pub(crate) fn c_path(path: &Path) -> Result<CString> {
    Ok(CString::new(path.as_os_str().as_encoded_bytes())?)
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
