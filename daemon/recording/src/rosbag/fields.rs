//! Reads the fields of a ROS message in order. ROS 2 pads them to their size, and ROS 1 does not.

use anyhow::{Context, Result, bail};
use tabletide_input::{Image, InfraredImage};

const CUT_SHORT: &str = "one of its messages is cut short";

pub(crate) struct Fields<'a> {
    bytes: &'a [u8],
    at: usize,
    is_padded: bool,
}

impl<'a> Fields<'a> {
    pub fn of_ros1(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, is_padded: false }
    }

    pub fn of_ros2(bytes: &'a [u8]) -> Result<Self> {
        let [0, 1, _, _, bytes @ ..] = bytes else { bail!("one of its messages is not little-endian CDR") };
        Ok(Self { bytes, at: 0, is_padded: true })
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.number().map(u32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32> {
        self.number().map(f32::from_le_bytes)
    }

    pub fn f64s(&mut self, count: u32) -> Result<Vec<f32>> {
        (0..count).map(|_| Ok(f64::from_le_bytes(self.number()?) as f32)).collect()
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.u32()?;
        self.take(length as usize)
    }

    pub fn text(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(self.bytes()?).trim_end_matches('\0').into())
    }

    /// A `std_msgs/Header`, for its time in seconds.
    pub fn header(&mut self) -> Result<f64> {
        let _sequence = (!self.is_padded).then(|| self.u32()).transpose()?;
        let seconds = self.u32()?;
        let nanoseconds = self.u32()?;
        let _frame = self.bytes()?;
        Ok(f64::from(seconds) + f64::from(nanoseconds) / 1e9)
    }

    /// A `sensor_msgs/Image`, after its header.
    pub fn image(&mut self) -> Result<InfraredImage> {
        let height = self.u32()?;
        let width = self.u32()?;
        let encoding = self.text()?;
        let [_is_big_endian] = self.number()?;
        let size = [width as usize, height as usize];
        let stride = self.u32()? as usize;
        let bytes = self.bytes()?;
        Ok(match encoding.as_str() {
            "mono16" | "16UC1" | "Z16" | "z16" | "Y16" => {
                InfraredImage::Sixteen(Image::from_rows(size, stride, bytes, u16::from_le_bytes)?)
            }
            "mono8" | "8UC1" | "Y8" => InfraredImage::Eight(Image::from_rows(size, stride, bytes, u8::from_le_bytes)?),
            // A D415's infrared camera can also give colour.
            "rgb8" | "bgr8" => InfraredImage::Eight(Image::from_rows(size, stride, bytes, |[_, green, _]| green)?),
            "yuv422" | "UYVY" => InfraredImage::Eight(Image::from_rows(size, stride, bytes, |[_, luma]| luma)?),
            other => bail!("its pixels are {other:?}\n  record depth as Z16, and infrared as Y8 or Y16"),
        })
    }

    pub fn number<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.at = self.at.next_multiple_of(if self.is_padded { N } else { 1 });
        Ok(self.take(N)?.try_into()?)
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.bytes.get(self.at..).and_then(|rest| rest.get(..length)).context(CUT_SHORT)?;
        self.at += length;
        Ok(taken)
    }
}
