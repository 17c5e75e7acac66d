//! Turns depth images into a height map, the outlines of arms and objects, and touches. Start reading at [`sensor`].
//!
//! The background model of the sand is kept in the camera's own image, in blocks of 8 × 8 pixels, where a frame costs a
//! few vector operations for each block. Only the blocks that have changed are carried over to the table's grid.
//!
//! These words are used throughout:
//!
//! - A *reading* is a pixel's depth in the camera's unit. 0 means that the camera has no reading there.
//! - A *rise* is how much nearer to the camera a reading is than the modelled sand.
//! - A pixel's *exit* is the depth at which its ray leaves the space over the table.
//! - A *thing* is anything on or above the sand: an arm, which reaches in from outside the table, or an object.
//! - Sand is *held* while something covers it: the model keeps its last value and does not learn.

mod block;
mod body;
mod camera;
mod cusum;
mod dead_band;
mod depth_edges;
mod drift;
mod fingertips;
mod first_frame;
mod footprint;
mod foreground;
mod grouping;
mod hand;
mod height_fusion;
mod height_grid;
mod height_offsets;
mod inpaint;
mod noise;
mod observation;
mod palm;
mod point_cloud;
mod points;
mod polygoniser;
mod resting;
mod roi;
mod running_mean;
mod sampling;
mod sand_model;
mod sandbox;
mod segment;
mod segmenter;
mod sensor;
mod smoothing;
mod snapshot;
mod spans;
mod stationary;
mod surfaces;
mod surroundings;
mod table_pose;
mod thing_fusion;
mod tracker;
mod view;
mod wall_shadow;

pub use height_offsets::Misfit;
pub use sensor::DepthSensor;
