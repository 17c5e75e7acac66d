//! A ring buffer of particles as they were emitted. The shader works out the rest from their age.

/// The clock is wound back after this long, before an `f32` grows too coarse for smooth motion.
const REWIND_S: f32 = 1024.0;

/// The fields are laid out as `particle.vert` reads them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C)]
pub(super) struct Particle {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub at_s: f32,
    pub life_s: f32,
    pub radius: f32,
    pub colour: [u8; 4],
}

pub(super) struct RingBuffer {
    pub particles: Vec<Particle>,
    pub now_s: f32,
    /// Whether the GPU's copy is out of date.
    pub has_changed: bool,
    capacity: usize,
    next: usize,
    last_death_s: f32,
}

impl RingBuffer {
    pub fn new(capacity: usize) -> Self {
        Self {
            particles: Vec::with_capacity(capacity),
            now_s: 0.0,
            has_changed: false,
            capacity,
            next: 0,
            last_death_s: 0.0,
        }
    }

    /// When the buffer is full, the new particle replaces the oldest.
    pub fn add(&mut self, particle: Particle) {
        match self.particles.get_mut(self.next) {
            Some(oldest) => *oldest = particle,
            None => self.particles.push(particle),
        }
        self.next = (self.next + 1) % self.capacity;
        self.has_changed = true;
        self.last_death_s = self.last_death_s.max(particle.at_s + particle.life_s);
    }

    pub fn advance(&mut self, seconds: f32) {
        self.now_s += seconds;
        if self.now_s > self.last_death_s {
            self.clear();
        } else if self.now_s > REWIND_S {
            for particle in &mut self.particles {
                particle.at_s -= REWIND_S;
            }
            self.now_s -= REWIND_S;
            self.last_death_s -= REWIND_S;
            self.has_changed = true;
        }
    }

    pub fn clear(&mut self) {
        self.particles.clear();
        self.next = 0;
        self.now_s = 0.0;
        self.last_death_s = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(ring: &mut RingBuffer, radius: f32) {
        ring.add(Particle {
            position: [0.0; 2],
            velocity: [0.0; 2],
            at_s: ring.now_s,
            life_s: 2.0,
            radius,
            colour: [0; 4],
        });
    }

    #[test]
    fn a_full_ring_overwrites_the_oldest_and_allocates_nothing() {
        let mut ring = RingBuffer::new(4);
        let counted = allocation_counter::measure(|| {
            for number in 0..10 {
                add(&mut ring, number as f32);
            }
        });
        assert_eq!(ring.particles.iter().map(|particle| particle.radius).collect::<Vec<_>>(), [8.0, 9.0, 6.0, 7.0]);
        assert_eq!(counted.count_total, 0);
    }

    #[test]
    fn ages_stay_exact_for_days_and_the_dead_are_not_drawn() {
        let mut ring = RingBuffer::new(1);
        for _ in 0..200_000 {
            add(&mut ring, 1.0);
            ring.advance(1.01);
            assert!((ring.now_s - ring.particles[0].at_s - 1.01).abs() < 2e-4);
        }
        ring.advance(1.0);
        assert!(ring.particles.is_empty());
    }
}
