//! The host with the real scripts, and no window.

mod double_taps;
mod party;
mod saves;
mod scripts;
mod seats;
mod trade_routes;

use std::path::PathBuf;
use std::rc::Rc;

use glam::{Vec2, vec2};
use tabletide_kit::{Game, Input, STEP_S};
use tabletide_phones::Phones;
use tabletide_protocol::{Phase, State, Touch};
use tabletide_rules::trade_routes::TradeRoutes;
use tabletide_rules::turns::{Model, Tuning};
use tempfile::TempDir;

use super::BoardGame;
use super::figure::{Geometry, Pose};
use super::host::Host;
use super::picture::Sprite;
use crate::phone_options::PhoneOptions;
use crate::tabletop::options::TabletopOptions;

const PERSON_AT_THE_TOP: Vec2 = vec2(118.0, -327.0);
const START: Vec2 = vec2(0.0, 128.0);
const A_POST: Vec2 = vec2(0.0, 7.0);

struct Fixture<M: BoardGame = TradeRoutes> {
    host: Host<M>,
    table: State,
    folder: Rc<TempDir>,
}

impl<M: BoardGame> Fixture<M> {
    fn in_folder(folder: Rc<TempDir>) -> Self {
        let browser = folder.path().join("no browser");
        Self::with_browser(folder, browser)
    }

    fn with_browser(folder: Rc<TempDir>, browser: PathBuf) -> Self {
        let mut host = Host::new(1, false, Tuning { pace_s: 0.0 });
        let listen = "127.0.0.1:0".parse().unwrap();
        host.configure(&TabletopOptions {
            phones: PhoneOptions { listen, ..PhoneOptions::default() },
            browser: Some(browser),
            saves: folder.path().join("saves"),
            scripts: Some(folder.path().into()),
            ..TabletopOptions::default()
        });
        let mut fixture = Self { host, table: State::default(), folder };
        fixture.step(Vec::new());
        fixture
    }

    /// The same game, as the next start of the program would find it.
    fn reopened(&self) -> Self {
        self.host.controller.flush();
        Self::in_folder(self.folder.clone())
    }

    fn step(&mut self, touches: Vec<Touch>) {
        self.host.step(&self.table, &Input { touches, ..Input::default() }, &mut Vec::new());
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP_S) as u32 {
            self.step(Vec::new());
        }
    }

    fn touch(&mut self, id: u64, phase: Phase, place: Vec2) {
        let position = self.host.table_from_centre().transform_point2(place).into();
        self.step(vec![Touch { phase, ..Touch::finger(id, position) }]);
    }

    fn tap(&mut self, place: Vec2) {
        for phase in [Phase::Down, Phase::Up] {
            self.touch(1, phase, place);
        }
    }

    /// Taps after a pause that is long enough not to make a double tap.
    fn tap_later(&mut self, place: Vec2) {
        self.wait(0.6);
        self.tap(place);
    }

    fn moves(&self) -> usize {
        self.host.controller.game.moves().len()
    }

    fn scene(&self) -> Vec<(Sprite, Pose)> {
        self.host
            .scene
            .animations
            .sprites(&self.host.scene.picture)
            .map(|(sprite, pose)| (sprite.clone(), pose))
            .collect()
    }

    /// The middle of each text with these words.
    fn places_of(&self, wanted: &str) -> impl Iterator<Item = Vec2> {
        self.host.scene.picture.sprites.iter().flat_map(move |sprite| {
            let drawables = sprite.drawables.iter();
            drawables
                .filter(move |drawable| matches!(&drawable.geometry, Geometry::Text { words, .. } if words == wanted))
                .map(|drawable| sprite.pose.then(drawable.pose).position)
        })
    }

    fn place_of(&self, wanted: &str) -> Option<Vec2> {
        self.places_of(wanted).next()
    }

    fn shows(&self, wanted: &str) -> bool {
        self.place_of(wanted).is_some()
    }

    #[track_caller]
    fn press(&mut self, face: &str) {
        self.tap_later(self.place_of(face).unwrap_or_else(|| panic!("no {face:?} on the table {}", self.notices())));
    }

    fn phones(&self) -> &Phones {
        &self.host.phone_seats.as_ref().unwrap().phones
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write_script(&mut self, name: &str, text: &str) {
        std::fs::write(self.path("trade-routes").join(name), text).unwrap();
        self.wait(0.6);
    }

    fn notices(&self) -> String {
        self.host.notices().collect()
    }
}

impl Fixture {
    fn new() -> Self {
        Self::in_folder(tempfile::tempdir().unwrap().into())
    }

    /// A match that has been started with two people, at the bottom and at the top.
    fn started() -> Self {
        let mut fixture = Self::new();
        for place in [PERSON_AT_THE_TOP, START] {
            fixture.tap(place);
        }
        assert_eq!(fixture.moves(), 1);
        fixture.wait(0.6);
        fixture
    }

    /// A position relative to the middle of the area of whoever is to move.
    fn own(&self, x: f32, y: f32) -> Vec2 {
        if self.host.controller.game.model().movers().eq([0]) {
            vec2(287.0 + x, 314.0 + y)
        } else {
            -vec2(x, 314.0 + y)
        }
    }
}
