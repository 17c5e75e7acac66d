//! The striped field, which a blast lights up.

use anyhow::Result;
use glam::Vec2;
use tabletide_kit::{Canvas, Shader};
use tabletide_rules::cannons::{Event, PowerUpKind};

use crate::games::sides::FLAME;

const FLASH_FADES_PER_S: f32 = 2.5;

pub(super) struct Field {
    shader: Shader,
    flash: f32,
}

impl Field {
    pub fn new() -> Result<Self> {
        Ok(Self { shader: Shader::new(include_str!("field.frag"))?, flash: 0.0 })
    }

    pub fn react(&mut self, event: &Event) {
        self.flash = self.flash.max(match event {
            Event::Destroyed { .. } => 0.4,
            Event::SetOff { kind: PowerUpKind::ScatterBomb, .. } => 0.12,
            _ => 0.0,
        });
    }

    pub fn draw(&mut self, canvas: &mut Canvas, size: Vec2, elapsed_s: f32) {
        canvas.shader_rect(&mut self.shader, size / 2.0, size, FLAME, size.extend(self.flash).extend(0.0));
        self.flash = (self.flash - FLASH_FADES_PER_S * elapsed_s).max(0.0);
    }
}
