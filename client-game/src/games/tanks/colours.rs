//! The colours that several parts of Tanks use.

use tabletide_kit::Colour;

pub(super) const SHADE: Colour = Colour::hex(0x06101c);
pub(super) const ALARM: Colour = Colour::hex(0xff4a2e);
