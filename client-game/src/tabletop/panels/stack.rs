//! All the open panels: opens and closes them to match a picture, and hands each touch to the right one.

use std::ops::ControlFlow;

use glam::Vec2;
use rhai::Dynamic;
use tabletide_browser::{Browser, Site};
use tabletide_kit::CORNERS;
use tabletide_phones::Phones;
use tabletide_protocol::Touch;

use super::panel::{Finger, PIXELS_PER_UNIT, Panel};
use crate::tabletop::figure::{Page, PanelSpec};
use crate::tabletop::options::TabletopOptions;
use crate::tabletop::picture::{PanelRequest, Picture};

const MAX_PANELS: usize = 10;

/// The last panel is on top.
#[derive(Default)]
pub(in crate::tabletop) struct Panels {
    browser: Option<Browser>,
    pub(super) all: Vec<Panel>,
}

impl Panels {
    pub fn new(options: &TabletopOptions, own_site: Option<Site>) -> Self {
        let sites = options.sites.iter().cloned().chain(own_site).collect();
        let program = tabletide_browser::find(options.browser.as_deref());
        if let (None, Some(named)) = (&program, &options.browser) {
            tabletide_kit::log!("warning: there are no web panels, because there is no program {}", named.display());
        }
        Self { browser: program.map(|program| Browser::new(program, sites)), all: Vec::new() }
    }

    pub fn has_browser(&self) -> bool {
        self.browser.is_some()
    }

    /// Opens, changes and closes panels to match a picture. Returns whether the browser has just failed for good.
    pub fn sync_with(&mut self, picture: &Picture, phones: Option<&Phones>, warnings: &mut Vec<String>) -> bool {
        let is_lost = self.browser.take_if(|browser| browser.has_given_up()).is_some();
        if is_lost {
            warnings.push("Chromium does not start\n  check `browser` under [panels]".into());
        }
        let is_same = |a: &PanelSpec, b: &PanelSpec| {
            (&a.title, a.size) == (&b.title, b.size)
                && (a.page == b.page || ![a, b].iter().any(|it| matches!(it.page, Page::Seat(_))))
        };
        let is_gone =
            |panel: &mut Panel| is_lost || picture.panels.iter().all(|request| !is_same(&request.spec, &panel.spec));
        for seat in self.all.extract_if(.., is_gone).filter_map(|panel| panel.seat) {
            if let Some(phones) = phones {
                phones.free(seat);
            }
        }
        for (index, PanelRequest { spec, pose, on_close }) in picture.panels.iter().enumerate().take(MAX_PANELS) {
            if picture.panels[..index].iter().any(|earlier| is_same(&earlier.spec, spec)) {
                continue;
            }
            match self.all.iter_mut().find(|panel| is_same(&panel.spec, spec)) {
                Some(panel) if panel.spec == *spec => panel.on_close = on_close.clone(),
                Some(panel) => panel.load_page(spec, on_close, phones),
                None => {
                    let tab = self.browser.as_mut().map(|it| it.open((spec.size * PIXELS_PER_UNIT).as_uvec2().into()));
                    let panel = Panel::new(spec.clone(), *pose, tab);
                    self.all.push_mut(panel).load_page(spec, on_close, phones);
                }
            }
        }
        is_lost
    }

    pub fn make_room_for_keyboards(&mut self, table_size: Vec2) {
        for panel in self.all.iter_mut().filter(|panel| panel.fingers.is_empty()) {
            let has_keyboard = panel.has_keyboard();
            if !std::mem::replace(&mut panel.had_keyboard, has_keyboard) && has_keyboard {
                let frame = panel.frame();
                for corner in CORNERS {
                    panel.keep_within(frame.centre + corner * frame.size / 2.0, table_size / 2.0);
                }
            }
        }
    }

    /// Returns `Break` if the touch belongs to a panel. If the touch has closed the panel, `Break` holds the panel's
    /// `on_close`.
    pub fn handle_touch(&mut self, touch: &Touch, point: Vec2, table_size: Vec2) -> ControlFlow<Option<Dynamic>> {
        if tabletide_kit::is_new_press(touch) {
            let topmost =
                self.all.iter().enumerate().rev().find_map(|(index, panel)| Some((index, panel.part_at(point)?)));
            if let Some((index, part)) = topmost {
                let panel = self.all.remove(index);
                self.all.push_mut(panel).fingers.push(Finger { id: touch.id, part, position: point });
            }
        }
        match self.all.iter_mut().find(|panel| panel.fingers.iter().any(|finger| finger.id == touch.id)) {
            Some(panel) => {
                ControlFlow::Break(panel.handle_touch(touch, point, table_size).then(|| panel.on_close.clone()))
            }
            None => ControlFlow::Continue(()),
        }
    }
}
