//! What the engine makes of scenes that the simulator acts out, judged against the simulator's truth.

mod arms;
mod camera_faults;
mod contours;
mod glass_light;
mod glass_shapes;
mod glass_touches;
mod hands;
mod instruction_sets;
mod kinect;
mod play;
mod polygons;
mod prediction;
mod rig;
mod rings;
mod sand;
mod several_cameras;
mod tables;
mod touch_rig;
mod tuio;
mod tuio2;
