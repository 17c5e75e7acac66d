//! The figures for phones and web pages.

use glam::Vec2;
use rhai::{Dynamic, Engine, INT, ImmutableString};

use super::values::{ScriptResult, number, seat};
use crate::qr_code;
use crate::tabletop::figure::{Content, Figure, Geometry, Page, PanelSpec};

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("qr", |text: &str, size: Dynamic| -> ScriptResult<_> {
        let squares = qr_code::squares(text).map_err(|error| error.to_string())?.into();
        Ok(Figure::of(Geometry::Code { squares, size: number(size)? }))
    });
    engine.register_fn("blind", |mut figure: Figure, index: INT| -> ScriptResult<_> {
        if !matches!(figure.content, Content::Geometry(Geometry::Rect { .. })) {
            return Err("only a rect or a disc can be a blind".into());
        }
        figure.blind = Some(seat(index)?);
        figure.on_tap = Some(Dynamic::UNIT);
        Ok(figure)
    });
    engine.register_type_with_name::<Page>("Page").register_fn("html", Page::Html).register_fn("url", Page::Url);
    engine.register_fn("phone_page", |index: INT| seat(index).map(Page::Seat));
    engine.register_fn("escape", |text: &str| html_escape::encode_quoted_attribute(text).into_owned());
    engine.register_fn("panel", |title: ImmutableString, size: Vec2, page: Page, on_close: Dynamic| {
        Figure::panel(PanelSpec { title, size: size.clamp(Vec2::splat(100.0), Vec2::splat(1000.0)), page }, on_close)
    });
}
