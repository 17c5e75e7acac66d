//! The libraries through which cameras are read.

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Vendor {
    /// A Kinect for Xbox 360, through libfreenect
    Kinect,
    /// An Xtion, an Astra or a Kinect v2, through OpenNI 2
    Openni2,
    /// A Femto or a Gemini, through the Orbbec SDK
    Orbbec,
}

impl Vendor {
    pub const ALL: [Self; 3] = [Self::Kinect, Self::Openni2, Self::Orbbec];

    /// Its value of the config's key `source`.
    pub fn source(self) -> &'static str {
        match self {
            Self::Kinect => "kinect",
            Self::Openni2 => "openni2",
            Self::Orbbec => "orbbec",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Kinect => "Kinect",
            Self::Openni2 => "OpenNI 2",
            Self::Orbbec => "Orbbec",
        }
    }
}
