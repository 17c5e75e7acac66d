//! The sandbox's side of the phones. Its server starts only when something needs it.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tabletide_kit::{Canvas, Photo};
use tabletide_phones::SandboxServer;
use tabletide_protocol::HeightMap;
use tabletide_rules::sandbox::Sandbox;

use super::code_card::CodeCard;
use super::options::SandboxOptions;
use super::remote::{self, Command};
use super::take_home::TakeHomeStore;
use super::toolbox::Toolbox;

/// A board game that has been set aside may hold the port for a while.
const RETRY_AFTER: Duration = Duration::from_secs(5);
const REMOTE_CAPTION: &str = "Teacher’s remote";

pub(super) struct SandboxPhones {
    pub server: Option<SandboxServer>,
    options: SandboxOptions,
    store: TakeHomeStore,
    tried_at: Option<Instant>,
    /// The teacher's commands wait here while bots have the table.
    commands: Vec<Command>,
    saving: Option<JoinHandle<Result<String>>>,
    card: Option<CodeCard>,
}

impl SandboxPhones {
    pub fn new(options: &SandboxOptions) -> Self {
        let store = TakeHomeStore::within(&options.folder);
        Self {
            server: None,
            options: options.clone(),
            store,
            tried_at: None,
            commands: Vec::new(),
            saving: None,
            card: None,
        }
    }

    /// Takes in the remote's commands, and returns whether any wait.
    pub fn receive(&mut self) -> bool {
        let is_wanted = self.options.has_second_screen || self.options.remote_password.is_some();
        if is_wanted && self.server.is_none() && self.tried_at.is_none_or(|then| then.elapsed() > RETRY_AFTER) {
            let is_first = self.tried_at.replace(Instant::now()).is_none();
            if let (Err(error), true) = (self.serve(), is_first) {
                tabletide_kit::log!("warning: {error:#}");
            }
        }
        let sent = std::iter::from_fn(|| self.server.as_ref()?.next_command());
        self.commands.extend(sent.filter_map(|command| serde_json::from_value::<Command>(command).ok()));
        !self.commands.is_empty()
    }

    pub fn carry_out_commands(&mut self, toolbox: &mut Toolbox, game: &mut Sandbox) {
        for command in self.commands.drain(..) {
            // The code has served its purpose, and the class must not get it.
            self.card = None;
            if let Err(error) = command.carry_out(toolbox, game) {
                toolbox.notice.fail(&error);
            }
        }
    }

    pub fn answer_remote(&self, toolbox: &mut Toolbox, game: &Sandbox) {
        if let Some(server) = self.server.as_ref().filter(|_| self.commands.is_empty()) {
            server.show_state(|| remote::state(toolbox, game));
        }
    }

    pub fn toggle_remote_code(&mut self, game: &Sandbox) -> Result<()> {
        if self.card.take_if(|card| card.has_caption(REMOTE_CAPTION)).is_none() {
            let link = self.serve()?.remote_link();
            self.show_code(&link, REMOTE_CAPTION, game);
        }
        Ok(())
    }

    /// A second tap while the first is being saved does nothing.
    pub fn take_home(&mut self, sand: &HeightMap, photo: Photo) {
        let (store, sand) = (self.store.clone(), sand.clone());
        self.saving.get_or_insert_with(|| std::thread::spawn(move || store.save(&sand, &photo)));
    }

    /// Shows the code of a landscape, once that has been saved.
    pub fn finish_saving(&mut self, game: &Sandbox) -> Result<()> {
        if let Some(saving) = self.saving.take_if(|saving| saving.is_finished()) {
            let name = saving.join().ok().context("saving broke off")??;
            let link = self.serve()?.landscape_link(&name);
            self.show_code(&link, "Scan to take it home", game);
        }
        Ok(())
    }

    pub fn draw(&mut self, canvas: &mut Canvas, elapsed_s: f32) {
        self.card.take_if(|card| !card.draw(canvas, elapsed_s));
    }

    fn show_code(&mut self, link: &str, caption: &'static str, game: &Sandbox) {
        self.card = Some(CodeCard::new(link, caption, self.options.phones.wifi.as_ref(), game.land.ground.as_ref()));
    }

    fn serve(&mut self) -> Result<&SandboxServer> {
        let SandboxOptions { phones, remote_password, .. } = &self.options;
        let store = self.store.clone();
        let start = || {
            SandboxServer::serve(phones.listen, phones.address.as_deref(), remote_password.as_deref(), move |name| {
                store.file(name)
            })
        };
        let server = self.server.take().map_or_else(start, Ok)?;
        Ok(self.server.insert(server))
    }
}
