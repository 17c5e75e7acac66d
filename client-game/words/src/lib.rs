//! The words on the table and on the phones. A phrase is known by its English text, and a program speaks one language.

mod language;
mod phrase;

pub use language::{Language, tr};
pub use phrase::phrase;
