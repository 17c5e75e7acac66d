//! Files as other programs write them.

mod colours;
mod elevations;
