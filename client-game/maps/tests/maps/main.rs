//! Files as other programs write them.

mod colours;
mod elevations;
mod headerless;
mod stl;
