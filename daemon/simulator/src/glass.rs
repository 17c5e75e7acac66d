//! Simulates a frosted glass table, which is lit and watched from below in infrared.

use crate::station::Station;
use fastrand::Rng;
use glam::{Mat3, Vec2, Vec3};
use tabletide_input::{BadImage, Image, InfraredImage, Lens};

use crate::capsule::Capsule;
use crate::hand_shape::{self, FOREARM_RADIUS_MM};
use crate::hands::Hands;
use crate::noise::{NoiseOffset, NoiseTexture, nearest_whole};
use crate::projected::light_at;

/// Grey levels under the brightest part of the lamps: the empty glass, and what a bright thing on it adds.
const EMPTY_LEVEL: f32 = 62.0;
const CONTACT_LEVEL: f32 = 75.0;
const FRONT_LIT_EMPTY_LEVEL: f32 = 180.0;
const FRONT_LIT_CONTACT_LEVEL: f32 = -150.0;
/// The grey levels that the projector's white adds, for a camera that has no filter against it.
const PROJECTED_LEVEL: f32 = 50.0;
const FRAME_LEVEL: f32 = 22.0;
const NOISE_LEVELS: f32 = 2.0;
const BANDS_RAD_PER_ROW: f32 = 0.04;
/// An object above the glass is blurred, and fades to half its brightness at this height.
const HALF_BRIGHT_MM: f32 = 28.0;
const BLUR_PER_MM: f32 = 0.55;
const MIN_BLUR_PX: f32 = 2.6;
/// Where the lamps are mirrored in the glass, as shares of the table.
const REFLECTIONS: [[f32; 2]; 2] = [[0.27, 0.33], [0.73, 0.67]];
const REFLECTION_RADIUS_MM: f32 = 14.0;

#[derive(Debug, Clone, Copy)]
pub struct GlassSetup {
    pub size_mm: [f32; 2],
    pub image_px: [usize; 2],
    /// The lens's k1, k2, p1, p2 and k3.
    pub distortion: [f32; 5],
    /// Whether the table is lit from above, so that things show as shadows.
    pub is_front_lit: bool,
    pub station: Station,
    pub seed: u64,
}

impl Default for GlassSetup {
    fn default() -> Self {
        Self {
            size_mm: [1000.0, 750.0],
            image_px: [640, 480],
            distortion: [0.0; 5],
            is_front_lit: false,
            station: Station::ONLY,
            seed: 1,
        }
    }
}

/// Something on or over the glass: an object, or, if it is faint or blurred, a smear or a patch of sun.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    pub body: Capsule,
    /// The radius of the hole along its middle.
    pub hollow_mm: f32,
    /// 1 for a white object.
    pub brightness: f32,
    /// The width of its soft edge, besides the blur that its height and the camera add.
    pub blur_mm: f32,
}

impl Mark {
    pub fn bar(from: [f32; 2], to: [f32; 2], radius_mm: f32) -> Self {
        let [from, to] = [from, to].map(|end| Vec2::from(end).extend(radius_mm));
        Self { body: Capsule { from, to, radius_mm }, hollow_mm: 0.0, brightness: 1.0, blur_mm: 0.0 }
    }

    pub fn disc(centre: [f32; 2], radius_mm: f32) -> Self {
        Self::bar(centre, centre, radius_mm)
    }
}

pub struct Glass {
    pub hands: Hands,
    pub marks: Vec<Mark>,
    /// The grey levels that the room's light adds.
    pub daylight: f32,
    /// The amplitude of the bands that flickering lamps roll through the image, in grey levels.
    pub bands: f32,
    /// What the camera sees of the projector, whose picture just holds the glass in its middle.
    pub projected: Option<Image<u8>>,
    setup: GlassSetup,
    lens: Lens,
    ray_from_table: Mat3,
    /// For each pixel: the point on the table that it sees.
    views: Vec<Vec2>,
    /// For each pixel: the light at that point, which is 0 off the table.
    lights: Vec<f32>,
    /// For each pixel: the grey levels that the lamps' reflections add.
    glares: Vec<f32>,
    /// For each pixel: the brightness of the marks and hands that it sees in this frame.
    cover: Vec<f32>,
    noise: NoiseTexture,
    random: Rng,
    blank: Image<u8>,
}

impl Glass {
    pub fn new(setup: GlassSetup) -> Result<Self, BadImage> {
        let blank = Image::new(setup.image_px)?;
        let size_mm = Vec2::from(setup.size_mm);
        let station = setup.station;
        let mut random = station.noise(Rng::with_seed(setup.seed));
        let [width, height] = setup.image_px.map(|side| side as f32);
        let lens = Lens { fx: width, fy: width, cx: width / 2.0, cy: height / 2.0, distortion: setup.distortion };
        let fit = 0.9 * (Vec2::new(station.count as f32, height / width) / size_mm).min_element();
        let fit = if station.is_turned() { -fit } else { fit };
        let centre = size_mm * Vec2::new(station.share(0.5), 0.5);
        let askew = Mat3::from_cols(Vec3::new(1.0, 0.012, 0.05), Vec3::new(-0.018, 1.0, -0.04), Vec3::Z);
        let ray_from_table = askew * Mat3::from_scale(Vec2::splat(fit)) * Mat3::from_translation(-centre);
        let table_from_ray = ray_from_table.inverse();
        let view = |index: usize| {
            let ray = lens.ray([index % blank.width(), index / blank.width()].map(|part| part as f32));
            let point = project(&table_from_ray, ray.into());
            let light = 0.5 + 0.5 * libm::expf(-(point / size_mm - Vec2::new(0.45, 0.5)).length_squared() * 4.0);
            (point, if point.clamp(Vec2::ZERO, size_mm) == point { light } else { 0.0 })
        };
        let (views, lights): (Vec<_>, Vec<_>) = (0..blank.pixels().len()).map(view).unzip();
        let glare = |point: &Vec2| {
            let nearest = REFLECTIONS
                .map(|shares| point.distance(Vec2::from(shares) * size_mm))
                .into_iter()
                .fold(f32::MAX, f32::min);
            if setup.is_front_lit { 0.0 } else { 255.0 * edge(REFLECTION_RADIUS_MM - nearest, 8.0) }
        };
        let glares = views.iter().map(glare).collect();
        let noise = NoiseTexture::new(setup.image_px, [1, 1], &mut random);
        let hands = Hands::new(size_mm);
        let cover = vec![0.0; views.len()];
        Ok(Self {
            hands,
            marks: Vec::new(),
            daylight: 0.0,
            bands: 0.0,
            projected: None,
            setup,
            lens,
            ray_from_table,
            views,
            lights,
            glares,
            cover,
            noise,
            random,
            blank,
        })
    }

    /// The table's true corners in the image, as a perfect calibration would find them.
    pub fn corners_px(&self) -> [[f32; 2]; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| self.pixel(corner * Vec2::from(self.setup.size_mm)).into())
    }

    pub fn lens(&self) -> Lens {
        self.lens
    }

    pub fn step(&mut self, seconds: f32) {
        self.hands.step(seconds);
    }

    pub fn capture(&mut self) -> InfraredImage {
        self.cover.fill(0.0);
        let mut marks = self.marks.clone();
        for hand in self.hands.present() {
            let bones = hand_shape::capsules(&hand, 1.0, false, |_| hand.lift_mm);
            let elbow = bones[0].from - hand.direction.extend(-0.6) * 220.0;
            let forearm = Capsule { from: bones[0].from, to: elbow, radius_mm: FOREARM_RADIUS_MM };
            marks.extend(bones.into_iter().chain([forearm]).map(|body| Mark {
                body,
                hollow_mm: 0.0,
                brightness: 0.8,
                blur_mm: 0.0,
            }));
        }
        for mark in &marks {
            self.paint(mark);
        }

        let mut image = self.blank.clone();
        let offset = NoiseOffset::random(&mut self.random);
        let empty = if self.setup.is_front_lit { FRONT_LIT_EMPTY_LEVEL } else { EMPTY_LEVEL };
        let contact = if self.setup.is_front_lit { FRONT_LIT_CONTACT_LEVEL } else { CONTACT_LEVEL };
        let band_phase = if self.bands == 0.0 { 0.0 } else { self.random.f32() * std::f32::consts::TAU };
        let width = image.width();
        for (y, row) in image.pixels_mut().chunks_exact_mut(width).enumerate() {
            let lights = &self.lights[y * width..][..width];
            let covers = &self.cover[y * width..][..width];
            let glares = &self.glares[y * width..][..width];
            let noise = &self.noise.row(offset, y)[..width];
            let room = self.daylight + self.bands * libm::sinf(band_phase + y as f32 * BANDS_RAD_PER_ROW);
            for x in 0..width {
                let lit = lights[x] * (empty + contact * covers[x]) + room + glares[x];
                let level = if lights[x] > 0.0 { lit } else { FRAME_LEVEL };
                row[x] = nearest_whole((level + noise[x] * NOISE_LEVELS).min(255.0)) as u8;
            }
        }
        self.add_projected(&mut image);
        InfraredImage::Eight(image)
    }

    fn add_projected(&self, image: &mut Image<u8>) {
        let Some(picture) = &self.projected else { return };
        let size_mm = Vec2::from(self.setup.size_mm);
        let size_px = Vec2::from(picture.size().map(|side| side as f32));
        let picture_mm = size_px * (size_mm / size_px).max_element();
        for ((pixel, &point), &lamps) in image.pixels_mut().iter_mut().zip(&self.views).zip(&self.lights) {
            let light = light_at(picture, (point - size_mm / 2.0) / picture_mm + 0.5).filter(|_| lamps > 0.0);
            *pixel = pixel.saturating_add((PROJECTED_LEVEL * light.unwrap_or(0.0)) as u8);
        }
    }

    fn pixel(&self, point: Vec2) -> Vec2 {
        self.lens.pixel(project(&self.ray_from_table, point).to_array()).into()
    }

    fn paint(&mut self, &Mark { body, hollow_mm, brightness, blur_mm }: &Mark) {
        let min_blur_mm = blur_mm + MIN_BLUR_PX / self.pixel(Vec2::X).distance(self.pixel(Vec2::ZERO));
        let [from_gap, to_gap] = [body.from.z, body.to.z].map(|height| (height - body.radius_mm).max(0.0));
        let reach = body.radius_mm + min_blur_mm + BLUR_PER_MM * from_gap.max(to_gap);
        let low = body.from.min(body.to).truncate() - reach;
        let high = body.from.max(body.to).truncate() + reach;
        let corners = [low, high, Vec2::new(low.x, high.y), Vec2::new(high.x, low.y)].map(|corner| self.pixel(corner));
        let (first, last) =
            corners.into_iter().fold((Vec2::MAX, Vec2::MIN), |(first, last), at| (first.min(at), last.max(at)));
        let [width, height] = self.setup.image_px;
        for y in first.y as usize..(last.y as usize + 1).min(height) {
            for index in (first.x as usize..(last.x as usize + 1).min(width)).map(|x| y * width + x) {
                let (share, distance) = body.nearest(self.views[index]);
                let gap = from_gap + (to_gap - from_gap) * share;
                if distance > body.radius_mm + min_blur_mm + BLUR_PER_MM * gap {
                    continue;
                }
                let inside_mm =
                    (body.radius_mm - distance).min(if hollow_mm > 0.0 { distance - hollow_mm } else { f32::MAX });
                let level =
                    brightness * edge(inside_mm, min_blur_mm + BLUR_PER_MM * gap) / (1.0 + gap / HALF_BRIGHT_MM);
                self.cover[index] = self.cover[index].max(level);
            }
        }
    }
}

/// A smoothstep from 0 outside an edge to 1 inside it, over about `width_mm`.
fn edge(inside_mm: f32, width_mm: f32) -> f32 {
    let share = (inside_mm / (1.5 * width_mm) + 0.5).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn project(homography: &Mat3, point: Vec2) -> Vec2 {
    let projected = *homography * point.extend(1.0);
    projected.truncate() / projected.z
}
