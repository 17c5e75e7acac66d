//! A tap drops a marble, which rolls downhill and bounces off hands. Lead it to the gold.

use tabletide_kit::protocol::{Gesture, Gestures, State};
use tabletide_kit::*;

const GOLD_RADIUS_MM: f32 = 24.0;
const MARBLE_RADIUS_MM: f32 = 12.0;
const MAX_MARBLES: usize = 50;
const DRAG_PER_S: f32 = 0.8;
const GOLD: Colour = Colour::hex(0xffd700);
const CHIME: SynthParams = SynthParams { wave: Wave::Sine, hz: 660.0, notes: &[0.0, 7.0], ..SynthParams::DEFAULT };

tuning! {
    /// The settings file can change this, under `[tuning.my-game]`.
    gravity_mm_s2: f32 = 2500.0 in 0.0..=10000.0,
}

struct Marbles {
    tuning: Tuning,
    gestures: Gestures,
    marbles: Vec<Ball>,
    gold: Vec2,
    score: u32,
}

impl Game for Marbles {
    type Event = &'static str;
    type Tuning = Tuning;

    fn new(_seed: u64, _has_bots: bool, tuning: Tuning) -> Self {
        Self { tuning, gestures: Gestures::default(), marbles: Vec::new(), gold: Vec2::ZERO, score: 0 }
    }

    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Self::Event>) {
        for touch in &input.touches {
            if let Some(Gesture::Tap(position)) = self.gestures.update(touch) {
                self.marbles.insert(0, Ball::new(position.into(), MARBLE_RADIUS_MM));
                self.marbles.truncate(MAX_MARBLES);
            }
        }
        let Some(sand) = table.heights() else { return };
        self.gold = Vec2::from(sand.size_mm()) * vec2(0.7, 0.5);
        for marble in &mut self.marbles {
            let slope = Vec2::from(sand.slope_at(marble.position.into()));
            marble.velocity -= (slope * self.tuning.gravity_mm_s2 + marble.velocity * DRAG_PER_S) * STEP_S;
            marble.advance(table, STEP_S);
        }
        for _ in self.marbles.extract_if(.., |marble| marble.position.distance(self.gold) < GOLD_RADIUS_MM) {
            self.score += 1;
            events.push("gold");
        }
    }

    fn status_line(&self) -> String {
        format!("Gold: {}", self.score)
    }
}

struct MarblesView {
    land: DataTexture,
}

impl View for MarblesView {
    type Game = Marbles;
    type Options = ();

    const INFO: GameInfo = GameInfo { hints: |_| &[("Tap", "drop a marble")], ..GameInfo::new("my-game", "My Game") };

    fn new(_options: &()) -> Result<Self> {
        Ok(Self { land: DataTexture::linear() })
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &mut ViewContext, session: &Session<Marbles>, link: &Connection) {
        let game = &session.game;
        let Some(sand) = link.table().heights() else { return };
        self.land.paint([sand.columns(), sand.rows()], |pixels| {
            for (pixel, &tenths) in pixels.iter_mut().zip(sand.cells()) {
                *pixel = Colour::hex(0x144696).mix(Colour::hex(0xc8e6b4), 0.5 + f32::from(tenths) / 2000.0).bytes();
            }
        });
        canvas.picture(self.land.texture(), canvas.size_mm / 2.0, canvas.size_mm, Colour::WHITE);
        hands::draw(canvas, link.table());
        canvas.draw(Primitive::disc(game.gold, GOLD_RADIUS_MM), GOLD);
        for marble in &game.marbles {
            canvas.draw(Primitive::disc(marble.position, marble.radius_mm), Colour::hex(0xdc143c));
        }
        for _ in &session.events {
            context.particles.emit(Burst::of(ParticleKind::Spark, 80, 500.0, 0.8, 4.0), game.gold, Vec2::X, GOLD);
            context.speaker.play(CHIME.effect());
        }
        context.particles.draw(canvas);
        canvas.text(&game.status_line(), vec2(30.0, 40.0), TextStyle::heavy(32.0).align_left(), Colour::WHITE);
    }
}

fn main() -> std::process::ExitCode {
    play::<MarblesView>()
}

#[test]
fn a_tap_on_the_slope_of_the_hollow_finds_the_gold() -> Result<()> {
    let game: Marbles = replay("scene.mcap", 3.0)?;
    assert_eq!(game.score, 1);
    Ok(())
}
