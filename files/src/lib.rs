//! Reads the files that people type, with errors that point at the line, and replaces files atomically.

mod atomic;
mod background_writer;
mod numbers;
mod suggestions;
mod temp;
mod text;
mod toml_file;

pub use atomic::{AtomicFile, block_file_size_signal, existing_folder_of, write_atomically};
pub use background_writer::BackgroundWriter;
pub use numbers::{counts, number, numbers};
pub use suggestions::TomlReader;
pub use temp::{TempFolder, temp_file_in};
pub use text::{MAX_FILE_BYTES, read_small_text};
pub use toml_file::{Given, TomlFile};
