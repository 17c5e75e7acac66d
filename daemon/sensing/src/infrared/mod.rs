//! Turns infrared images into outlines and touches, by background subtraction. Start reading at [`camera`].
//!
//! Each frame is first compared with the background model in blocks of 8 × 8 pixels, which is cheap and nearly free of
//! noise. Only the blocks that differ, and that hold no stationary object, are examined pixel by pixel.
//!
//! A pixel's *contrast* is its difference from the background, with the sign that makes an object positive.

mod background;
mod bands;
mod blackout;
mod camera;
mod contacts;
mod contrast;
mod daylight;
mod edges;
mod fingertips;
mod focus;
mod foreground;
mod fragments;
mod fusion;
mod grey_image;
mod observation;
mod pieces;
mod ramp;
mod sensor;
mod stationary;
mod table_mapping;
mod tracker;
mod units;

pub use sensor::InfraredSensor;
