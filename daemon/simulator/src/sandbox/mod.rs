//! Simulates a box of sand, with arms over it, under a depth camera.

mod camera;
mod colour_camera;
mod projector;
mod sand;
mod setup;
mod stereo;
mod time_of_flight;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use tabletide_input::{BadImage, DepthImage, Image};
use tabletide_protocol::Pose;

use crate::capsule::Capsule;
use crate::hand_shape::{self, FOREARM_RADIUS_MM};
use crate::hands::{HANDS, Hand, Hands};
use crate::table_edge::{inward, to_edge};
use camera::{Camera, DISC_RADIUS_MM};
use colour_camera::ColourCamera;
pub use projector::Projector;
pub use sand::Sand;
pub use setup::{DepthMethod, Mount, Person, SandboxSetup};
pub use stereo::DepthNoise;
use stereo::StereoModel;
use time_of_flight::TimeOfFlightModel;

const DIG_MM_S: f32 = 130.0;
const PILE_MM_S: f32 = 150.0;
const SCOOP_RADIUS_MM: f32 = 55.0;

enum ErrorModel {
    Triangulation { stereo: StereoModel, step_mm: Option<f32> },
    TimeOfFlight(TimeOfFlightModel),
}

pub struct Sandbox {
    pub sand: Sand,
    pub hands: Hands,
    /// Whose each hand is.
    pub people: [Person; HANDS],
    /// Other things over the sand, such as a head or a spade.
    pub props: Vec<Capsule>,
    /// The centre of a level disc, which somebody holds by its edge.
    pub disc: Option<Vec3>,
    pub colour_camera: ColourCamera,
    camera: Camera,
    errors: ErrorModel,
    blank: Image<u16>,
    clock_s: f32,
}

impl Sandbox {
    pub fn new(setup: SandboxSetup) -> Result<Self, BadImage> {
        let blank = Image::new(setup.image_px)?;
        let size_mm = Vec2::from(setup.size_mm);
        let mut random = Rng::with_seed(setup.seed);
        let camera = Camera::new(&setup);
        let mut sand = Sand::landscape(size_mm, &mut random);
        if setup.is_bare {
            sand.reshape(|_, _| 0.0);
        }
        let random = setup.station.noise(random);
        let distance_mm = setup.mount.map_or(camera.eye.z, |mount| mount.distance_mm);
        let stereo = |random| StereoModel::new(setup.depth_noise, setup.image_px, distance_mm, random);
        let errors = match setup.method {
            DepthMethod::Stereo => ErrorModel::Triangulation { stereo: stereo(random), step_mm: None },
            DepthMethod::StructuredLight { step_mm } => {
                ErrorModel::Triangulation { stereo: stereo(random), step_mm: Some(step_mm) }
            }
            DepthMethod::TimeOfFlight => {
                ErrorModel::TimeOfFlight(TimeOfFlightModel::new(setup.depth_noise.pattern_mm, setup.image_px, random))
            }
        };
        Ok(Self {
            sand,
            people: Default::default(),
            hands: Hands::new(size_mm),
            props: Vec::new(),
            disc: None,
            colour_camera: ColourCamera::new(setup.seed),
            errors,
            camera,
            blank,
            clock_s: 0.0,
        })
    }

    /// The table's true corners in camera space, as a perfect calibration would find them.
    pub fn corners_mm(&self) -> [[f32; 3]; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| self.camera.camera_from_table((corner * self.sand.size_mm).extend(0.0)).into())
    }

    pub fn camera_from_table(&self, point: Vec3) -> Vec3 {
        self.camera.camera_from_table(point)
    }

    pub fn projector(&self) -> Projector {
        Projector::beside(self.sand.size_mm)
    }

    pub fn step(&mut self, seconds: f32) {
        self.clock_s += seconds;
        self.hands.step(seconds);
        for hand in self.hands.present().filter(Hand::has_arrived) {
            match hand.pose {
                Pose::Dig => {
                    self.sand.heap(hand.position + hand.direction * 30.0, SCOOP_RADIUS_MM, -DIG_MM_S * seconds)
                }
                Pose::Pile => self.sand.heap(hand.position, SCOOP_RADIUS_MM, PILE_MM_S * seconds),
                _ => {}
            }
        }
        self.sand.slump();
    }

    pub fn capture(&mut self) -> DepthImage {
        let occluders = self.occluders();
        let mut image = self.blank.clone();
        let view = self.camera.render(&mut self.sand, &occluders, self.disc);
        match &mut self.errors {
            ErrorModel::Triangulation { stereo, step_mm } => {
                stereo.measure(view.depths, self.clock_s, &mut image);
                if let Some(step_mm) = *step_mm {
                    stereo::quantise(image.pixels_mut(), step_mm, stereo.distance_mm);
                }
            }
            ErrorModel::TimeOfFlight(model) => model.measure(&view, &mut image),
        }
        for hand in self.hands.present().filter(|hand| self.people[hand.number].has_dark_sleeve) {
            self.camera.black_out(&self.arm(&hand)[0], image.pixels_mut());
        }
        DepthImage { image, lens: self.camera.lens, unit_mm: 1.0 }
    }

    /// The visible picture that goes with the last [`capture`](Self::capture), while a projector shows a picture.
    pub fn film(&mut self, projector: &Projector, shown: &Image<u8>) -> Image<u8> {
        let mut picture = Image::new(self.blank.size()).expect("the depth image has this size");
        let occluders = self.occluders();
        self.colour_camera.film(self.camera.points(), (projector, shown), &occluders, &mut picture);
        picture
    }

    /// Returns a test of whether an arm or a prop is straight above a point just now.
    pub fn cover(&self) -> impl Fn([f32; 2]) -> bool + use<> {
        let occluders = self.occluders();
        move |point| occluders.iter().any(|occluder| occluder.nearest(point.into()).1 < occluder.radius_mm)
    }

    /// Everything over the sand but the disc: the props, the hands and their forearms.
    fn occluders(&self) -> Vec<Capsule> {
        let mut occluders = self.props.clone();
        occluders.extend(self.hands.present().flat_map(|hand| self.arm(&hand)));
        if let Some(centre) = self.disc {
            occluders.extend(self.grip(centre));
        }
        occluders
    }

    /// A forearm, followed by its hand.
    fn arm(&self, hand: &Hand) -> Vec<Capsule> {
        let Person { size, uses_two_fingers, raised_mm, .. } = self.people[hand.number];
        let under = self.sand.height_at(hand.position.into());
        // On the sand, each joint follows the surface. In the air the hand is flat, and rises to clear the rim.
        let near_edge =
            1.0 - (hand.position.min(self.sand.size_mm - hand.position).min_element() / 200.0).clamp(0.0, 1.0);
        let in_air = under.max(under + (self.camera.rim_mm - 100.0 - under) * near_edge) + hand.lift_mm;
        let surface = |at: Vec2| {
            self.sand.height_at(at.into()).max(if hand.lift_mm > 0.0 { in_air } else { f32::MIN }) + raised_mm
        };
        let bones = hand_shape::capsules(hand, size, uses_two_fingers, surface);
        let forearm = self.forearm(&bones[0], -hand.direction, size);
        let forearm = if hand.pose == Pose::Point { self.over_wall(forearm, hand) } else { forearm };
        [forearm].into_iter().chain(bones).collect()
    }

    /// To point near a wall, people bend the wrist and come down steeply. Otherwise the arm would go through the wall.
    fn over_wall(&self, forearm: Capsule, hand: &Hand) -> Capsule {
        let slope = self.people[hand.number].slope_at_wall;
        let backward = -hand.direction;
        let to_wall = to_edge(hand.position, backward, self.sand.size_mm);
        let run_mm = (self.camera.rim_mm - forearm.from.z) / slope;
        if self.camera.rim_mm < forearm.from.z || to_wall - hand.position.distance(forearm.from.truncate()) > run_mm {
            return forearm;
        }
        let from = (hand.position + backward * (to_wall - run_mm)).extend(forearm.from.z);
        Capsule { from, to: from + backward.extend(slope) * (run_mm + 80.0), ..forearm }
    }

    /// A thumb on the disc's edge, and the arm behind it.
    fn grip(&self, disc: Vec3) -> [Capsule; 2] {
        let backward = -inward(disc.truncate(), self.sand.size_mm);
        let [tip, wrist] = [-12.0, 70.0].map(|mm| disc + (backward * (DISC_RADIUS_MM + mm)).extend(0.0));
        let thumb = Capsule { from: wrist, to: tip, radius_mm: 10.0 };
        [thumb, self.forearm(&thumb, backward, 1.0)]
    }

    /// A forearm from the wrist to beyond the box, just steep enough to clear the sand and the rim.
    fn forearm(&self, wrist: &Capsule, backward: Vec2, size: f32) -> Capsule {
        let start = wrist.from.truncate();
        let gap_mm = FOREARM_RADIUS_MM * size + 15.0;
        let to_rim = to_edge(start, backward, self.sand.size_mm).max(120.0);
        let slope_over = |mm: f32, height_mm: f32| (height_mm + gap_mm - wrist.from.z) / mm;
        let hills = (2..=8)
            .map(|step| to_rim * step as f32 / 8.0)
            .map(|mm| slope_over(mm, self.sand.height_at((start + backward * mm).into())));
        let slope = hills.fold(slope_over(to_rim, self.camera.rim_mm), f32::max).clamp(0.0, 1.5);
        Capsule {
            from: wrist.from,
            to: wrist.from + backward.extend(slope) * (to_rim + 160.0),
            radius_mm: FOREARM_RADIUS_MM * size,
        }
    }
}
