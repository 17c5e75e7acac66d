//! The functions with which a script makes figures, and changes them.

use std::rc::Rc;

use glam::{Vec2, vec2};
use rhai::{Array, Dynamic, Engine, FnPtr, INT, ImmutableString};
use tabletide_kit::TextStyle;

use super::Command;
use super::values::{ScriptResult, gather, number, parse_colour};
use crate::tabletop::figure::{Content, Figure, Geometry, Piece};

const MAX_POINTS: usize = 1000;

pub(super) fn group(members: Dynamic) -> ScriptResult<Figure> {
    Ok(Figure::group(gather(members, "a figure")?)?)
}

fn rect(width: Dynamic, height: Dynamic, radius: Dynamic) -> ScriptResult<Figure> {
    let size = vec2(number(width)?, number(height)?).abs();
    Ok(Figure::of(Geometry::Rect { size, radius: number(radius)?.clamp(0.0, size.min_element() / 2.0) }))
}

fn points(list: Array) -> ScriptResult<Rc<[Vec2]>> {
    let points = gather(list.into(), "a point")?;
    if points.len() > MAX_POINTS { Err(format!("the limit is {MAX_POINTS} points").into()) } else { Ok(points.into()) }
}

fn with(mut figure: Figure, change: impl FnOnce(&mut Figure)) -> Figure {
    change(&mut figure);
    figure
}

fn with_text(mut figure: Figure, change: impl FnOnce(&mut TextStyle, &mut f32)) -> ScriptResult<Figure> {
    let Content::Geometry(Geometry::Text { style, max_width, .. }) = &mut figure.content else {
        return Err("this is only for a text".into());
    };
    change(style, max_width);
    Ok(figure)
}

fn with_piece(mut figure: Figure, change: impl FnOnce(&mut Piece)) -> ScriptResult<Figure> {
    change(figure.piece.as_mut().ok_or("this is only for a piece: call `piece` first")?);
    Ok(figure)
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Figure>("Figure").register_fn("group", group);
    engine.register_fn("rect", rect).register_fn("rect", |width, height| rect(width, height, Dynamic::ZERO));
    engine.register_fn("disc", |radius: Dynamic| -> ScriptResult<_> {
        let radius = number(radius)?.abs();
        Ok(Figure::of(Geometry::Rect { size: Vec2::splat(2.0 * radius), radius }))
    });
    engine.register_fn("line", |list: Array, width: Dynamic| -> ScriptResult<_> {
        Ok(Figure::of(Geometry::Line { points: points(list)?, width: number(width)? }))
    });
    engine
        .register_fn("polygon", |list: Array| -> ScriptResult<_> { Ok(Figure::of(Geometry::Polygon(points(list)?))) });
    engine.register_fn("text", |words: Dynamic, size: Dynamic| -> ScriptResult<_> {
        Ok(Figure::of(Geometry::Text {
            words: words.to_string().into(),
            style: TextStyle::medium(number(size)?),
            max_width: 1e6,
        }))
    });
    engine.register_fn("grain", |size: Vec2, cell: Vec2| {
        Figure::of(Geometry::Grain { size, cell: cell.max(Vec2::splat(0.1)) })
    });
    register_poses(engine);
    register_looks(engine);
    register_behaviour(engine);
}

fn register_poses(engine: &mut Engine) {
    let at = |figure, place: Vec2| with(figure, |it| it.pose.position += place);
    engine.register_fn("at", at);
    engine.register_fn("at", move |figure, x, y| -> ScriptResult<_> { Ok(at(figure, vec2(number(x)?, number(y)?))) });
    for (name, change) in [
        ("turn", (|it, degrees| it.pose.angle += degrees.to_radians()) as fn(&mut Figure, f32)),
        ("scale", |it, factor| it.pose.scale *= factor),
        ("opacity", |it, share| it.pose.opacity *= share),
        ("blur", |it, width| it.style.blur = width),
    ] {
        engine.register_fn(name, move |figure, value| number(value).map(|value| with(figure, |it| change(it, value))));
    }
}

fn register_looks(engine: &mut Engine) {
    let fill = |figure, top: INT, bottom: INT| -> ScriptResult<_> {
        let colours = [parse_colour(top)?, parse_colour(bottom)?];
        Ok(with(figure, |it| it.style.fill = Some(colours)))
    };
    engine.register_fn("fill", fill).register_fn("fill", move |figure, rgb: INT| fill(figure, rgb, rgb));
    engine.register_fn("outline", |figure, width, rgb| -> ScriptResult<_> {
        let outline = (number(width)?, parse_colour(rgb)?);
        Ok(with(figure, |it| it.style.outline = Some(outline)))
    });
    let styles = [
        ("bold", TextStyle::bold as fn(TextStyle) -> TextStyle),
        ("left", TextStyle::align_left),
        ("right", TextStyle::align_right),
    ];
    for (name, restyle) in styles {
        engine.register_fn(name, move |figure| with_text(figure, |style, _| *style = restyle(*style)));
    }
    engine.register_fn("spaced", |figure, ems| {
        number(ems).and_then(|ems| with_text(figure, |style, _| *style = style.spaced(ems)))
    });
    engine.register_fn("fit", |figure, width| {
        number(width).and_then(|width| with_text(figure, |_, max_width| *max_width = width.max(1.0)))
    });
}

fn register_behaviour(engine: &mut Engine) {
    engine.register_fn("piece", |figure, name: ImmutableString| {
        with(figure, |it| it.piece = Some(Piece { name, ..Piece::default() }))
    });
    engine.register_fn("enters", |figure, place: Vec2| with_piece(figure, |piece| piece.enters = Some(place)));
    engine.register_fn("leaves", |figure, place: Vec2| with_piece(figure, |piece| piece.leaves = Some(place)));
    engine.register_fn("on_tap", |figure: Figure, action: Dynamic| -> ScriptResult<_> {
        if !matches!(figure.content, Content::Geometry(Geometry::Rect { .. })) {
            return Err("only a rect or a disc can be tapped".into());
        }
        if !action.is::<FnPtr>() {
            gather::<Command>(action.clone(), "a command or a function")?;
        }
        Ok(with(figure, |it| it.on_tap = Some(action)))
    });
}
