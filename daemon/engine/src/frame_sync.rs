//! Decides when the images of a sensor's cameras make one frame. The cameras need not be in step, nor equally fast.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// The frame waits for its image.
    Due,
    Delivered,
    /// It missed the last frame, so no frame waits for it until it delivers again.
    Late,
    Lost,
}

/// One turn for each camera.
pub(crate) struct FrameSync(Vec<Turn>);

impl FrameSync {
    pub fn new(cameras: usize) -> Self {
        Self(vec![Turn::Due; cameras])
    }

    /// Notes a camera's image, and returns whether that ends a frame. It does if no other camera is due, or if this one
    /// has delivered twice.
    pub fn deliver(&mut self, camera: usize) -> bool {
        let is_second = std::mem::replace(&mut self.0[camera], Turn::Delivered) == Turn::Delivered;
        let ends_frame = is_second || !self.0.contains(&Turn::Due);
        for turn in self.0.iter_mut().filter(|_| ends_frame) {
            *turn = match *turn {
                Turn::Delivered => Turn::Due,
                Turn::Due | Turn::Late => Turn::Late,
                Turn::Lost => Turn::Lost,
            };
        }
        ends_frame
    }

    /// Returns whether any camera is left that is delivering.
    pub fn lose(&mut self, camera: usize) -> bool {
        self.0[camera] = Turn::Lost;
        self.0.iter().any(|&turn| turn != Turn::Lost && turn != Turn::Late)
    }
}

#[test]
fn cameras_of_one_rate_share_their_frames_and_a_slow_or_silent_one_holds_none_up() {
    let frames = |order: &[usize]| {
        let mut sync = FrameSync::new(2);
        order.iter().cycle().take(30 * order.len()).filter(|&&camera| sync.deliver(camera)).count()
    };
    assert_eq!([frames(&[0, 1]), frames(&[1, 0]), frames(&[0])], [30, 30, 29]);
    assert_eq!(frames(&[0, 0, 1]), 45);
}
