//! Protects the background model from images that are far too dark, or white, as when a lamp flickers.
//!
//! Such an image shows nothing of the table, so a background that followed it could no longer tell objects from glass.

use super::background::BackgroundModel;
use super::grey_image::GreyImage;
use super::units::CLIPPED;

/// A probe is dark if it has this many times less light than usual.
const DARK_RATIO: f32 = 3.0;
/// The same ratio during a blackout. It is lower, for hysteresis.
const STILL_DARK_RATIO: f32 = 2.0;
/// An image is spoilt if more than this share of its probes are. It is well below half, because the daylight fit needs
/// a clear majority of good probes.
const SPOILT_SHARE: f32 = 0.3;
/// A clipped probe counts as spoilt only if it is usually dimmer than this.
const NEARLY_CLIPPED: f32 = 200.0;
/// Spoilt images are skipped for this long, while touches carry on.
const SKIP_FOR_S: f32 = 0.2;
/// After this long, the new light becomes the usual one, provided that objects can be seen in it.
const USUAL_AFTER_S: f32 = 10.0;
const MIN_USABLE_LEVEL: f32 = 8.0;
/// The time constants of the usual level. It falls slowly, so that a fade counts as a blackout too, and it rises too
/// slowly to follow a flash.
const FALL_S: f32 = 10.0;
const RISE_S: f32 = 0.5;

/// Whether an infrared image has the light to be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lighting {
    Usable,
    /// The light has just failed. The image is skipped, and shapes and touches carry on.
    Dropout,
    /// The light has stayed out. Touches are cancelled, and sensing starts again in the light that there is.
    Blackout,
}

#[derive(Default)]
pub(super) struct BlackoutDetector {
    /// The empty table's recent brightness at each probe.
    usual: Vec<f32>,
    /// How long the images have been spoilt.
    lasted_s: Option<f32>,
    /// The background from before the blackout.
    saved_background: Option<Box<BackgroundModel>>,
}

impl BlackoutDetector {
    /// Judges the image that `background` has just measured. When the light returns, the saved background is restored.
    pub fn check(&mut self, background: &mut BackgroundModel, grey: GreyImage, seconds: f32) -> Lighting {
        if self.usual.is_empty() {
            self.usual.extend(background.probes().map(|probe| probe.empty));
        }
        if !self.is_spoilt(background) {
            if let Some(saved_background) = self.saved_background.take() {
                *background = *saved_background;
                background.measure(grey, 1.0);
            }
            self.lasted_s = None;
            for (usual, probe) in self.usual.iter_mut().zip(background.probes()) {
                let over_s = if probe.empty < *usual { FALL_S } else { RISE_S };
                *usual += (probe.empty - *usual) * (seconds / over_s).min(1.0);
            }
            return Lighting::Usable;
        }
        let lasted_s = *self.lasted_s.insert(self.lasted_s.map_or(0.0, |before_s| before_s + seconds));
        if lasted_s < SKIP_FOR_S {
            return Lighting::Dropout;
        }
        if self.saved_background.is_none() {
            self.saved_background = Some(Box::new(background.clone()));
            return Lighting::Blackout;
        }
        if lasted_s > USUAL_AFTER_S && (MIN_USABLE_LEVEL..NEARLY_CLIPPED).contains(&background.typical_level()) {
            *self = Self::default();
        }
        Lighting::Usable
    }

    /// Follows a known change of gain.
    pub fn rescale(&mut self, grey: GreyImage, gain_change: f32) {
        for level in &mut self.usual {
            *level *= gain_change;
        }
        if let Some(saved_background) = &mut self.saved_background {
            saved_background.measure(grey, gain_change);
        }
    }

    pub fn saved_background(&self) -> Option<&BackgroundModel> {
        self.saved_background.as_deref()
    }

    fn is_spoilt(&self, background: &BackgroundModel) -> bool {
        let ratio = if self.lasted_s.is_some() { STILL_DARK_RATIO } else { DARK_RATIO };
        let mut free = 0_u16;
        let mut spoilt = 0_u16;
        for (&usual, probe) in self.usual.iter().zip(background.probes()) {
            let is_spoilt = ratio * (probe.now + 1.0) < usual || (probe.now > CLIPPED && usual < NEARLY_CLIPPED);
            // During a blackout what seems to be an object may be the blackout itself.
            let is_free = !probe.is_covered || self.lasted_s.is_some();
            free += u16::from(is_free);
            spoilt += u16::from(is_free && is_spoilt);
        }
        f32::from(spoilt) > SPOILT_SHARE * f32::from(free)
    }
}
