//! The files that people type and keep.

mod misnamed;
mod numbers;
mod text;
mod toml_file;
mod whole;

pub use numbers::{counts, number, numbers};
pub use text::{MAX_FILE_BYTES, read_small_text};
pub use toml_file::{Given, TomlFile};
pub use whole::{draft_in, existing_folder_of, write_whole};
